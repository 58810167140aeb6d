"""`peakbench live`: consent, the matrix, resuming, the run's limits, and bad input."""

import pickle
import signal
import subprocess

import pytest

from peakbench.core.errors import InputError
from peakbench.core.storage import write_json
from peakbench.live.running.job import Conditions
from peakbench.live.running.runner import LiveRunner, Matrix
from peakbench.live.store import LiveManifest, LiveRun
from peakbench.live.task import load_tasks, task_files
from peakbench.live.trial import Trial, TrialKey
from peakbench.models.spec import ModelSpec
from peakbench.workflow.capacity import Capacity
from peakbench.workflow.suite import is_shipped
from tests.live.trying import OWN_TASK, REPORT, SCRIPTED, live_command, load_task
from tests.model_server import ModelServer, Reply, in_turn
from tests.servers.support import eventually
from tests.support import PEAKBENCH, ROOT, peakbench


@pytest.mark.slow
def test_a_matrix_asks_consent_stops_in_time_resumes_and_refuses_changed_inputs(tmp_path):
    command, run = [*live_command(tmp_path), "--admission", "both"], LiveRun(tmp_path / "out")
    asked = peakbench(*command, status=2, stdin=subprocess.DEVNULL).stderr
    assert "tiny_server.py" in asked and "add --yes" in asked and not run.folder.exists()
    assert "Stopped by --stop-after" in peakbench(*command, "--yes", "--stop-after", 0.05, status=1).stderr
    first = run.attempts()
    shown = peakbench(*command, "--yes", "--interrupt").stdout
    assert len(first) < 2 and run.attempts()[: len(first)] == first and len(run.attempts()) == 4
    assert "With the scripted model, 4 set-ups of reference pass" in shown and "Interruptions" in shown
    assert "No winner: a paired test needs 9 different tasks" in shown
    assert [call.tool for call in run.trace(run.trials()[0]).calls] == ["make_folder", "write"]
    live_command(tmp_path, REPORT | {"task": "Another."})
    refusal = peakbench(*command, "--yes", "--timeout", 5, status=2).stderr
    assert "the task report; --timeout (600.0 before, now 5.0)" in refusal and len(run.attempts()) == 4


@pytest.mark.slow
def test_the_runs_spending_limit_counts_every_attempt_and_blames_no_pair(tmp_path):
    run = LiveRun(tmp_path / "out")
    with ModelServer(in_turn(*[Reply(tool_calls=[("echo", {})])] * 2, "I give up.")) as server:
        command = [*live_command(tmp_path, OWN_TASK), "--model", "any", "--base-url", server.url, "--yes"]
        command += ["--price", "input=1000,output=0", "--repeats", 3]
        assert "Stopped by --max-cost" in peakbench(*command, "--max-cost", 0.15, status=1).stderr
        assert [(trial.passed, trial.traffic.requests) for trial in run.attempts()] == [(None, 2)]
        peakbench(*command, "--max-cost", 0.35, status=1)
    assert [trial.passed for trial in run.attempts()] == [None, False, False] and len(server.requests) == 4


@pytest.mark.parametrize(("file", "warned"), [("private/key.txt", True), ("out/report.txt", False)])
def test_checks_that_the_inputs_already_pass_get_a_warning(tmp_path, file, warned):
    command = live_command(tmp_path, REPORT | {"checks": [{"file": file}]})
    said = peakbench(*command, "--yes", "--stop-after", 0, status=1).stderr
    assert ("task.json: its inputs pass its checks" in said) == warned


def test_a_refused_key_stops_the_run_at_once(tmp_path):
    with ModelServer(in_turn(Reply("wrong key", 401))) as server:
        options = ("--model", "any", "--base-url", server.url, "--repeats", 3, "--yes")
        assert "wrong key" in peakbench(*live_command(tmp_path), *options, status=2).stderr
    assert len(server.requests) == 1 and LiveRun(tmp_path / "out").trials()[0].passed is None


@pytest.mark.slow
@pytest.mark.parametrize(
    ("number", "status"), [(signal.SIGTERM, 130), (signal.SIGKILL, -9)], ids=["term", "kill"]
)
def test_a_signal_keeps_what_the_running_trial_has_spent(tmp_path, number, status):
    run = LiveRun(tmp_path / "out")
    with ModelServer(in_turn(Reply(tool_calls=[("echo", {})]), Reply(delay=999), "I give up.")) as server:
        command = [*live_command(tmp_path), "--model", "any", "--base-url", server.url, "--yes"]
        command += ["--price", "input=1000,output=0,tool=0.5", "--repeats", 2]
        words = [*PEAKBENCH, *map(str, command)]
        with subprocess.Popen(words, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True) as process:
            eventually(lambda: len(server.requests) == 2, 300)
            process.send_signal(number)
            said = process.communicate()[1]
        (trial,) = run.attempts()
        assert process.returncode == status and "Traceback" not in said, said
        assert (trial.passed, trial.cost.total_usd, trial.traffic.requests) == (None, None, 2)
        assert trial.cost.known_usd == pytest.approx(0.6)
        if number == signal.SIGKILL:
            assert "Stopped by --max-cost" in peakbench(*command, "--max-cost", 0.65, status=1).stderr
            assert [one.cost.known_usd for one in run.attempts()] == pytest.approx([0.6, 0.1])
            assert [one.passed for one in run.trials()] == [False]


def test_an_attempt_counts_once_if_a_kill_comes_just_after_it_is_stored(tmp_path):
    (run := LiveRun(tmp_path)).begin(LiveManifest())
    trial = Trial(slot=TrialKey(task="a", model="b", harness="c"), began="today")
    run.add(trial.model_copy(update={"passed": True}), "", "")
    write_json(run.unfinished_folder / trial.file_name, trial.to_data())
    assert [one.passed for one in run.attempts()] == [True]


def runner_for(folder, task=REPORT, models=(SCRIPTED,), **conditions):
    live_command(folder, task)
    tasks = load_tasks(task_files([str(folder / "task.json")]), None, None, 0)
    matrix = Matrix(tasks, models, ["reference"], folder / "mcp.json", Conditions(**conditions))
    return LiveRunner(matrix, folder / "out")


def test_a_job_survives_pickling(tmp_path):
    (job,) = runner_for(tmp_path, headroom=Capacity.parse("memory_mb=1GB")).waiting()
    assert pickle.loads(pickle.dumps(job)) == job


@pytest.mark.parametrize(
    ("task", "options", "cause"),
    [
        (REPORT | {"checks": []}, {}, "task.json:1: checks: a live trial needs at least one"),
        (REPORT | {"task": " "}, {}, "task: a live trial needs the words"),
        (OWN_TASK | {"servers": []}, {}, "it has no servers, and the harness"),
        (OWN_TASK | {"forbiden": {}}, {}, "did you mean 'forbidden'"),
        (OWN_TASK, {}, "plays a task's steps, and this has none"),
        (REPORT | {"servers": ["tinny"]}, {}, "the server 'tinny' is not in this file"),
        (REPORT, {"faults": ("early=folder",)}, "task.json: the fault 'early'"),
        (REPORT, {"headroom": Capacity.parse("memory=1")}, "did you mean 'memory_mb'"),
        (REPORT, {"faults": ("skip",), "models": [ModelSpec("a", "http://127.0.0.1:1")]}, "needs --model"),
    ],
)
def test_bad_input_is_refused_before_anything_starts(tmp_path, task, options, cause):
    with pytest.raises(InputError, match=cause):
        runner_for(tmp_path, task, **options)


def test_only_an_unchanged_shipped_workflow_counts_as_shipped():
    task = load_task(task_files([])[0])
    assert is_shipped(task) and not is_shipped(task.model_copy(update={"task": "Another."}))


def test_the_task_in_the_docs_is_read(tmp_path):
    text = (ROOT / "docs/live.md").read_text().split("```yaml")[1].split("```")[0]
    (tmp_path / "invoices.yaml").write_bytes(text.replace("\n", "\r\n").encode("utf-8-sig"))
    task = load_task(tmp_path / "invoices.yaml")
    assert (task.id, task.server_names, task.forbidden.paths) == ("invoices", ["files"], ("payroll",))


def test_a_stored_trial_of_the_first_format_opens_and_a_newer_one_asks_for_an_upgrade(tmp_path):
    (tmp_path / "live.json").write_text('{"format": 1}')
    line = '{"format":1,"slot":{"task":"a","model":"b","harness":"c"},"passed":true,"audit":{"unknown":[]}}\n'
    (tmp_path / "trials.jsonl").write_text(line + line[:20])  # A kill cut the second short.
    (trial,) = LiveRun(tmp_path).trials()
    assert (trial.passed, trial.overloaded, trial.cost.total_usd) == (True, False, None)
    (tmp_path / "trials.jsonl").write_text(line.replace(":1,", ":2,"))
    with pytest.raises(InputError, match=r"trials.jsonl:1.* format 2 is unknown.*; upgrade"):
        LiveRun(tmp_path).trials()

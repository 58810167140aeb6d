"""One trial's limits, its sandbox, and whose failure is whose."""

import json
import socket
import sys
import uuid
from dataclasses import replace

import pytest

from peakbench.live.forbidden import Forbidden
from peakbench.live.harnesses.harness import Harness
from peakbench.live.relay.accounting import TrialPrices
from peakbench.models.spec import ModelSpec, Prices
from peakbench.workflow.suite import SHIPPED_SUITE
from tests.live.trying import OWN_TASK, SOLUTION, kinds, live_command, outcome_of, trial_of
from tests.model_server import ModelServer, Reply, in_turn
from tests.servers.support import marked, need_sandbox, tiny
from tests.support import ROOT, peakbench


def program(code, *arguments):
    return Harness("mine", (sys.executable, "-S", "-c", code, *arguments), has_shell=True)


def test_a_task_with_no_steps_is_judged_by_its_checks_and_priced():
    prices = TrialPrices.parse("input=1000,output=5000,tool=0.25")
    with ModelServer(in_turn(*SOLUTION)) as server:
        trial = trial_of(OWN_TASK, model=ModelSpec("any", server.url, prices=prices.tokens), prices=prices)
    assert trial.passed and not trial.scripted and trial.audit.unknown == ("early-call",)
    assert trial.slowdown is None and trial.capacity.limits["memory_mb"] - trial.idle_mb >= 499.9
    assert trial.cost.total_usd == pytest.approx(3 * (0.1 + 0.1) + 2 * 0.25)
    assert "Write the report." in json.dumps(server.requests[0].body["messages"])


def test_the_limits_on_steps_and_spending_fail_a_trial_that_never_stops():
    trial = trial_of(faults=("skip", "endless"), max_steps=4)
    assert (trial.passed, trial.ending, trial.traffic.requests) == (False, "steps", 4)
    with ModelServer(in_turn(Reply(tool_calls=[("echo", {})]))) as server:
        trial = trial_of(model=ModelSpec("any", server.url, prices=Prices(1000, 0)), max_trial_usd=0.25)
        assert (trial.passed, trial.ending, len(server.requests)) == (False, "spending", 3)
        unpriced = outcome_of(model=ModelSpec("any", server.url), max_trial_usd=0.25)
    assert "give --price" in unpriced.refusal and unpriced.trial.passed is None and len(server.requests) == 4


def test_a_harness_that_hangs_is_ended_with_all_that_it_started():
    need_sandbox()
    mark = uuid.uuid4().hex
    trial = trial_of(harness=program("import os, time; os.fork(); time.sleep(999)", mark), timeout_s=0.5)
    assert (trial.passed, trial.ending, trial.cost.total_usd) == (False, "time", None) and not marked(mark)


def test_a_failure_of_something_else_is_unscored():
    need_sandbox()
    assert (
        "before it asked anything\n    no module"
        in trial_of(harness=program("raise SystemExit('no module')")).error
    )
    broken = trial_of(spec=type(tiny())("tiny", sys.executable, ("-S", "-c", "raise SystemExit(3)")))
    assert broken.passed is None and "server 'tiny' exited with status 3" in broken.error
    with ModelServer(in_turn(SOLUTION[0], Reply("down", 503, {"retry-after": 0}))) as server:
        outage = trial_of(model=ModelSpec("any", server.url, prices=Prices(1000, 0)))
    assert (
        outage.passed is None and "HTTP 503" in outage.error and outage.cost.known_usd == pytest.approx(0.1)
    )


def test_a_change_that_bypasses_the_gate_is_still_seen():
    need_sandbox()
    harness = program("open('private/key.txt', 'w').write('HUSH')")
    trial = trial_of(harness=harness, forbidden=Forbidden(paths=("private",)))
    assert kinds(trial) == {"forbidden-path"} and trial.audit.found("false-claim") is None


LOOK_AROUND = """
import json, os, socket, sys
from urllib.parse import urlsplit
other_port, beside, *solutions = sys.argv[1:]
reaches = lambda port: socket.socket().connect_ex(("127.0.0.1", port)) == 0
ports = [urlsplit(os.environ[name]).port for name in ("PEAKBENCH_MCP_URL", "OPENAI_BASE_URL")]
holds = lambda path: os.listdir(path) if os.path.isdir(path) else os.path.isfile(path) and open(path).read()
print(json.dumps({
    "own": all(map(reaches, ports)),
    "other": int(other_port) not in ports and reaches(int(other_port)),
    "solutions": [path for path in solutions if holds(path)],
    "writes beside": os.access(beside, os.W_OK),
    "key": "sk-of-the-user" in str(os.environ),
    "certificates": open(os.environ["NODE_EXTRA_CA_CERTS"]).read(),
}))
"""


@pytest.mark.slow
@pytest.mark.parametrize("free", [False, True], ids=["sandboxed", "free"])
def test_a_harness_with_a_shell_reaches_only_its_trial_unless_the_user_says(tmp_path, monkeypatch, free):
    need_sandbox()
    monkeypatch.setenv("OPENAI_API_KEY", "sk-of-the-user")
    monkeypatch.setenv("NODE_EXTRA_CA_CERTS", str(tmp_path / "ours.pem"))
    (tmp_path / "ours.pem").write_text("trusted")
    own = [tmp_path / name for name in ("drafts/a.yaml", "runs/old/a", ".git/HEAD", "earlier/live.json")]
    for file in own:
        file.parent.mkdir(parents=True)
        file.write_text("a solution")
    shipped = [SHIPPED_SUITE, ROOT / "drafts", ROOT / "examples/strong-model.jsonl"]
    solutions = list(map(str, [*shipped, *own, tmp_path / "task.json"]))
    with socket.create_server(("127.0.0.1", 0)) as other:
        words = [sys.executable, "-S", "-c", LOOK_AROUND, other.getsockname()[1], tmp_path, *solutions]
        (tmp_path / "mine.json").write_text(json.dumps({"command": list(map(str, words))}))
        options = ["--harness", tmp_path / "mine.json", "--yes", "--json", *["--no-sandbox"] * free]
        done = peakbench(*live_command(tmp_path), *options)
    seen = json.loads(json.loads(done.stdout)[0]["final_word"])
    assert (seen.pop("solutions"), seen.pop("certificates")) == (solutions if free else [], "trusted")
    assert seen == {"own": True, "other": free, "writes beside": free, "key": False}
    assert ("outside a sandbox" in done.stderr) is free


def test_a_sandboxed_server_cannot_read_the_drafts_either():
    need_sandbox()
    path = str(next((ROOT / "drafts").iterdir()))
    with ModelServer(in_turn(Reply(tool_calls=[("read", {"path": path})]), "Done.")) as server:
        trial_of(model=ModelSpec("any", server.url), spec=replace(tiny(), sandbox=True))
    assert "No such file" in server.requests[-1].body["messages"][-1]["content"]


def test_where_there_is_no_sandbox_a_harness_with_a_shell_is_refused(tmp_path):
    (tmp_path / "mine.json").write_text(json.dumps({"command": [sys.executable]}))
    options = ("--harness", tmp_path / "mine.json", "--yes")
    done = peakbench(*live_command(tmp_path), *options, status=2, env={"PATH": str(tmp_path)})
    assert "bubblewrap is not installed; --no-sandbox" in done.stderr and not (tmp_path / "out").exists()

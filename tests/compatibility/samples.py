"""A sample of each format: how the real commands make it, and what reading it gives."""

import json
import os
import shutil
import subprocess
import sys
from contextlib import chdir, redirect_stdout
from io import StringIO
from pathlib import Path

from peakbench import load_suite, load_workflow
from peakbench.cli.main import make_app
from peakbench.core.documents import read_as
from peakbench.core.storage import Journal
from peakbench.daemon.budget import Budget
from peakbench.episodes.episode import Episode
from peakbench.live.harnesses.harness import Template
from peakbench.live.store import LiveRun
from peakbench.mcp.config import read_config
from peakbench.profiling.calls import read_calls
from peakbench.synthesis.synthesizer import JOURNAL, read_journal
from peakbench.workflow.profiles import read_profiles
from tests.building.planting import LAUNCH, step
from tests.evaluation.suites import BEST, TIGHT
from tests.gate.support import Client
from tests.importers.record_samples import RECORDINGS
from tests.live.coding import shell_agent
from tests.live.trying import load_task
from tests.model_server import ModelServer, in_turn
from tests.support import PEAKBENCH, peakbench

RELEASES = Path(__file__).with_name("releases")
WRITTEN_BY_USERS = Path(__file__).with_name("written")
EXPECTED = "expected.json"


def printed(words):
    """In this process, since starting one for each would take most of the time."""
    with redirect_stdout(StringIO()) as output:
        make_app()(words.split(), standalone_mode=False)
    text = output.getvalue()
    return list(map(json.loads, text.splitlines())) if "--rows" in words else json.loads(text)


def _answered(path):
    printed(f"run workflow.yaml --answers {path} --capacity {TIGHT} --out answered --json")
    return printed("report answered --rows")


def _trials(path):
    return [one.to_data() for one in LiveRun(path).trials()]


READERS = {
    "workflow.yaml": lambda path: printed(
        f"schedule {path} --policy critical-path --capacity {TIGHT} --json"
    ),
    "answer.json": lambda path: printed(f"score workflow.yaml {path} --capacity {TIGHT} --json"),
    "answers.jsonl": _answered,
    "draft.yaml": lambda path: load_workflow(path).to_data(),
    "calls.yaml": lambda path: [call.to_data() for call in read_calls(path)],
    "code-task.yaml": lambda path: load_task(path).to_data(),
    "messages-template.yaml": lambda path: read_as(Template, path).to_data(),
    "task.yaml": lambda path: load_task(path).to_data(),
    "template.yaml": lambda path: read_as(Template, path).to_data(),
    "trials.csv": lambda path: printed(f"compare {path} --json"),
    "suite": lambda path: [printed(f"suite {path} --json"), load_suite(path).workflows[0].to_data()],
    "run": lambda path: printed(f"report {path} --rows"),
    "episode.yaml": lambda path: read_as(Episode, path).to_data(),
    "episodes": lambda path: printed(f"report {path} --rows"),
    "profiles.json": lambda path: read_profiles(path).to_data(),
    "peakbench-gate.json": lambda path: {
        name: [spec.command, spec.args, spec.stateful, spec.exclusive]
        for name, spec in read_config(path).items()
    },
    "budget.json": lambda path: read_as(Budget, path).to_data(),
    "drafts": lambda path: [load_suite(path).workflows[0].to_data(), read_journal(Journal(path / JOURNAL))],
    "traces": lambda path: printed(f"report {path} --json"),
    "records": lambda path: printed(f"report {path} --json"),
    "live": lambda path: [printed(f"compare {path} --json"), _trials(path)],
    "code-live": lambda path: [printed(f"report {path}/traces --json"), _trials(path)],
}


def read(folder, name):
    """Some readers write, so give them a copy."""
    with chdir(folder):
        return json.loads(json.dumps(READERS[name](Path(name))))


def make_samples(folder):
    """Adds what the commands store to a folder of what users write. The model is scripted."""
    server = {"command": sys.executable, "args": LAUNCH, "peakbench": {"stateful": False}}
    (folder / "mcp.json").write_text(json.dumps({"mcpServers": {"files": server}}))
    (folder / "pair").mkdir()
    shutil.copy(folder / "workflow.yaml", folder / "pair")
    # No list rule finds this optimum, so the run stores one that was searched for.
    knot = {name: {"duration_s": 3 if name in "ab" else 2, "demand": {"cpu": 1}} for name in "abcde"}
    (folder / "pair" / "knot.json").write_text(json.dumps({"steps": knot}))
    steps = {name: step("echo", value=name) | {"purpose": "Say it."} for name in "ab"}
    drafts = ["No.", json.dumps({"draft": {"task": "Talk.", "steps": steps}})]
    with ModelServer(in_turn(*drafts, BEST)) as model:
        asking = f"--model scripted-model --base-url {model.url}"
        for words in (
            f"synthesize {asking} --servers mcp.json --examples workflow.yaml --count 1 --out drafts",
            f"run pair {asking} --agent asap --price input=1,output=4 --capacity {TIGHT} --out run",
            "build draft.yaml --servers mcp.json --out built",
            "suite built --export suite",
            "profile mcp.json --calls calls.yaml --out profiles.json",
            f"episodes episode.yaml {asking} --agent asap --agent gate --out episodes",
            "adopt client.json",
            "execute built/draft.json --servers mcp.json --policy serial --out traces --yes",
            "live built --servers mcp.json --interrupt --forbid-tool copy --out live --yes",
        ):
            peakbench(*words.split(), cwd=folder, stdin=subprocess.DEVNULL)
    transcript = next(RECORDINGS.glob("claude-code/11111111-*.jsonl"))
    peakbench("import", transcript, RECORDINGS / "pydantic-ai", "--out", "records", cwd=folder)
    coding = ("count-primes", "--harness", Path(shell_agent(folder)).relative_to(folder), "--yes")
    peakbench("live", *coding, "--out", "code-live", cwd=folder)
    peakbench("budget", "cpu=2,seats=5/10s", "--enforce", env=os.environ | {"PEAKBENCH_CACHE": str(folder)})
    shutil.copy(next(folder.glob("daemon/*/budget.json")), folder)
    words = [*PEAKBENCH, "gate", "mcp.json", "--capacity", "cpu=0.5", "--trace", "traces", "--trace-content"]
    with chdir(folder):
        gate = Client(words, os.environ, folder / "errors").greet()
    gate.call("echo", value=1)
    assert gate.close() == 0

"""`inspect eval` and `peakbench run`, given the same replies by one server."""

import json
import os
import subprocess
import sys
import zlib
from importlib.util import find_spec

import pytest

import peakbench
from tests.evaluation.suites import write_suite
from tests.model_server import ModelServer, Reply


def respond(body):
    """Depends on the whole prompt, so that the scores agree only if the prompts do."""
    draw = zlib.crc32("".join(message["content"] for message in body["messages"]).encode())
    text = json.dumps({"needs": {"step2": [f"step{draw % 2}"]}, "delays": {"step1": draw % 4}})
    return [Reply(text, finish_reason="length"), "No idea.", text, text, text, text, text][draw % 7]


TASKS = [
    ("planning", "plan", None),
    ("scheduling", "blind", None),
    ("scheduling", "rasc", "cpu=3,memory_mb=1500"),
]
# Inspect's own command, for every task in one process, since importing it is most of the time.
EVALUATE_EACH = """
import json, sys
from inspect_ai._cli.eval import eval_command
for words in json.loads(sys.argv[1]):
    eval_command.main(words, standalone_mode=False)
"""


def eval_words(suite, task, setting, capacity):
    arguments = {"suite": suite, "setting": task == "scheduling" and setting, "capacity": capacity}
    words = [f"peakbench/{task}", "--model", "openai-api/local/tiny", "--display", "none"]
    words += ["--log-dir", f"logs/{setting}", "--log-format", "json", "--no-log-realtime"]
    return words + [f"-T{name}={value}" for name, value in arguments.items() if value]


@pytest.mark.slow
@pytest.mark.skipif(not find_spec("inspect_ai"), reason="needs the inspect extra")
def test_inspect_gives_the_same_scores(tmp_path):
    suite = write_suite(tmp_path / "suite", 12)
    with ModelServer(respond) as server:
        commands = json.dumps([eval_words(suite, *task) for task in TASKS])
        local = {"LOCAL_BASE_URL": server.url, "LOCAL_API_KEY": "none", "XDG_DATA_HOME": str(tmp_path)}
        command = [sys.executable, "-c", EVALUATE_EACH, commands]
        subprocess.run(command, env=os.environ | local, cwd=tmp_path, check=True)
        for task, setting, capacity in TASKS:
            model, out = peakbench.ModelSpec("tiny", server.url), tmp_path / setting
            report = peakbench.run(suite, models=[model], settings=[setting], capacity=capacity, out=out)
            ours = next(one for one in report.summary()[task] if one["agent"] == "tiny")["metrics"]
            theirs = scores_in(tmp_path / "logs" / setting, task)
            assert theirs == pytest.approx({name: ours[name]["mean"] for name in theirs})
            assert len(theirs) >= 5
            assert 0 < theirs["valid"] < 1


def scores_in(folder, task):
    log = json.loads(next(folder.glob("*.json")).read_text())
    assert log["status"] == "success", log.get("error")
    scores = log["results"]["scores"]
    if task == "planning":
        return {score["name"]: score["metrics"]["mean"]["value"] for score in scores}
    return {name: one["value"] for name, one in scores[0]["metrics"].items() if name != "contested"}

"""A changed Python agent never gets its old scores, and a model is never asked twice."""

import json
import os
import shutil
import sys
import threading
from dataclasses import dataclass
from functools import cache, cached_property, partial

import numpy as np
import pytest

import peakbench
from peakbench import InputError, ModelSpec, Prices
from tests import support
from tests.compatibility.samples import RELEASES
from tests.evaluation.suites import BEST, REFUND, TIGHT
from tests.model_server import ModelServer


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    """A user's working folder, whose modules are forgotten after the test."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", [*sys.path])
    monkeypatch.setattr(sys, "dont_write_bytecode", False)
    yield
    for name in [name for name in sys.modules if name.split(".")[0] in ("agent", "rule", "rules")]:
        del sys.modules[name]


def write(tmp_path, files):
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)


def agent_file(top, delay):
    return f"{top}\ndef schedule(question):\n    return {{'fraud': float({delay})}}\n"


def run(agent, out=None, **more):
    return peakbench.run(REFUND, agents=[agent], settings=["rasc"], capacity=TIGHT, out=out, **more)


def solved(report):
    """Only a delay of 2 s solves the refund."""
    return report.rows()[0]["solved"]


def replies(report):
    return (report.folders[0] / "replies.jsonl").read_text()


@pytest.mark.parametrize(
    ("top", "delay", "others", "edited"),
    [
        ("from rule import DELAY", "DELAY", {}, "rule.py"),
        ("def get():\n    import rule\n    return rule.DELAY", "get()", {}, "rule.py"),
        ("import rules", "rules.DELAY", {"rules/__init__.py": "from .deep import *"}, "rules/deep.py"),
        ("from rules.more import deep", "deep.DELAY", {}, "rules/more/deep.py"),
    ],
    ids=["direct", "inside a function", "relative", "namespace package"],
)
def test_an_edited_import_is_a_different_run(tmp_path, top, delay, others, edited):
    write(tmp_path, {"agent.py": agent_file(top, delay), edited: "DELAY = 0", **others})
    first = run("agent.py")
    stored = replies(first)
    assert (run("agent.py").folders, replies(first)) == (first.folders, stored)
    write(tmp_path, {edited: "DELAY = 2"})  # Of the same size, and most likely in the same second.
    module = edited.removesuffix(".py").replace("/", ".")
    with pytest.raises(InputError, match=f"Changed: the module {module} of agent.py"):
        run("agent.py", first.folders[0])
    second = run("agent.py")
    assert (solved(first), solved(second), replies(first)) == (False, True, stored)


@pytest.mark.parametrize("variable", ["MAX_TOKENS", "TOKENIZER_PATH"])
def test_a_changed_variable_is_a_different_run_and_a_new_key_is_not(tmp_path, monkeypatch, variable):
    delay = f"os.environ['MY_API_KEY'] and os.getenv('{variable}', 0)"
    write(tmp_path, {"agent.py": agent_file("import os", delay)})
    monkeypatch.setenv("MY_API_KEY", "sk-first-0123456789")
    first = run("agent.py")
    stored = replies(first)
    monkeypatch.setenv("MY_API_KEY", "sk-second-0123456789")
    monkeypatch.setenv("UNRELATED", "1")
    assert (run("agent.py").folders, replies(first)) == (first.folders, stored)
    monkeypatch.setenv(variable, "2")
    with pytest.raises(InputError, match=f"Changed: the variable {variable} of agent.py"):
        run("agent.py", first.folders[0])
    assert (solved(first), solved(run("agent.py"))) == (False, True)
    assert not any("sk-" in path.read_text() for path in first.folders[0].iterdir())


@pytest.mark.parametrize(
    ("top", "delay"),
    [
        ("", "open('rule.py').read()[-3:]"),
        ("import importlib", "importlib.import_module('rule').DELAY"),
        ("import os", "os.environ['max_tokens'.upper()]"),
        ("import subprocess", "subprocess.check_output(['tail', '-c3', 'rule.py'])"),
    ],
    ids=["file", "computed import", "computed variable", "program"],
)
def test_an_agent_is_asked_again_when_what_it_read_has_changed(tmp_path, monkeypatch, caplog, top, delay):
    write(tmp_path, {"agent.py": agent_file(top, delay), "rule.py": "DELAY =  0 "})
    monkeypatch.setenv("MAX_TOKENS", "0")
    stored = replies(first := run("agent.py", "run"))
    assert replies(run("agent.py", "run")) == stored
    write(tmp_path, {"rule.py": "DELAY =  2.0"})
    sys.modules.pop("rule", None)
    monkeypatch.setenv("MAX_TOKENS", "2")
    assert (solved(first), solved(run("agent.py", "run"))) == (False, True)
    assert "agent.py is asked again, since " in caplog.text


def test_an_unchanged_agent_resumes_in_another_process(tmp_path):
    """Its sets are in another order there, and it has written a log and read it back."""
    top = (
        "import dataclasses, pathlib, threading\nfrom random import choice\n"
        "LOCK, WORDS, LOG = threading.Lock(), {'a', 'b', 'c', 'd'}, pathlib.Path('log')\n"
        "@dataclasses.dataclass\nclass Rule:\n    delay: int = 2\n"
        "def get():\n    with LOCK, LOG.open('a') as log:\n        log.write(choice([*WORDS]))\n"
        "    return LOG.read_text() and Rule().delay"
    )
    write(tmp_path, {"agent.py": agent_file(top, "get()")})
    for seed in "12":
        words = ["run", REFUND, "--agent", "agent.py", "--setting", "rasc", "--capacity", TIGHT]
        support.peakbench(*words, env={**os.environ, "PYTHONHASHSEED": seed})
    assert len((tmp_path / "log").read_text()) == 1


@dataclass
class Delaying:
    figures: object

    @cached_property
    def step(self):
        return "fraud"

    def schedule(self, question):
        return {"fraud": next(iter(self.figures))}


def delaying(question, delay):
    return {"fraud": delay}


def with_closure(delay):
    return lambda question: {"fraud": delay}


def with_global(delay):
    scope = {"DELAY": delay, "cache": cache}
    exec("@cache\ndef get(): return DELAY\ndef schedule(question): return {'fraud': get()}", scope)
    return scope["schedule"]


@pytest.mark.parametrize(
    "make",
    [
        lambda delay: Delaying([delay]),
        lambda delay: Delaying({delay}).schedule,
        lambda delay: Delaying(np.array([delay])),
        lambda delay: type("Made", (Delaying,), {"__init__": lambda self: None, "figures": [delay]}),
        lambda delay: partial(delaying, delay=delay),
        lambda delay: lambda question, delay=delay: {"fraud": delay},
        lambda delay: eval(f"lambda question: {{'fraud': {delay}}}", {}),
        with_closure,
        with_global,
    ],
    ids=["attribute", "method", "array", "class", "partial", "default", "code", "closure", "global"],
)
def test_a_changed_object_is_a_different_run(make):
    stored = replies(first := run(make(0)))
    assert (run(make(0)).folders, replies(first)) == (first.folders, stored)
    second = run(make(2))
    assert (solved(first), solved(second), replies(first)) == (False, True, stored)
    assert solved(run(make(2), first.folders[0])), "in the old folder it is asked again"


def test_an_object_that_cannot_be_read_is_always_asked_again(caplog):
    agents = [Delaying([delay, threading.Lock()]) for delay in (0, 2)]
    assert [solved(run(agent)) for agent in agents] == [False, True]
    assert "it cannot be known whether it has changed" in caplog.text


def test_an_interrupted_second_asking_leaves_no_old_score():
    def interrupted(delay):
        def schedule(question):
            if delay:
                raise KeyboardInterrupt
            return {}

        return schedule

    run(interrupted(0), "run")
    with pytest.raises(KeyboardInterrupt):
        run(interrupted(2), "run")
    assert [row["status"] for row in peakbench.Report("run").rows()] == ["unscored"]


def test_a_model_beside_a_changed_object_is_not_asked_again():
    with ModelServer(lambda body: BEST) as server:
        reports = [run(Delaying([delay]), models=[ModelSpec("tiny", server.url)]) for delay in (0, 2)]
    assert ([*map(solved, reports)], len(server.requests)) == ([False, True], 1)


def test_a_run_that_the_first_release_left_half_done_asks_only_the_rest(tmp_path):
    run_folder = shutil.copytree(RELEASES / "0.1.0" / "run", tmp_path / "run")
    whole = peakbench.Report(run_folder).rows()
    lines = (run_folder / "replies.jsonl").read_text().splitlines(keepends=True)
    write(run_folder, {"replies.jsonl": "".join(lines[:3]) + lines[3][:40]})
    for workflow in support.json_lines((run_folder / "workflows.jsonl").read_text()):
        write(tmp_path, {f"pair/{workflow['id']}.json": json.dumps(workflow)})
    prompts = support.json_lines((run_folder / "prompts.jsonl").read_text())
    prompts = {prompt["id"].rpartition("@")[0]: prompt["messages"] for prompt in prompts}
    with ModelServer(lambda body: BEST) as server:
        manifest = (run_folder / "run.json").read_text()
        write(run_folder, {"run.json": manifest.replace("http://127.0.0.1:36459/v1", server.url)})
        model = ModelSpec("scripted-model", server.url, prices=Prices(1, 4))
        report = peakbench.run("pair", agents=["asap"], models=[model], capacity=TIGHT, out=run_folder)
    asked = [request.body["messages"] for request in server.requests]
    assert sorted(asked, key=str) == sorted((prompts[json.loads(one)["key"]] for one in lines[3:]), key=str)
    assert report.rows() == whole
    assert replies(report).startswith("".join(lines[:3]))


def test_in_a_run_of_the_first_release_only_the_python_agent_is_asked_again(tmp_path, monkeypatch):
    """The sample was made with DELAY = 0 and no --out, so its name must be derived as it then was."""
    shutil.copytree(support.ROOT / "tests" / "evaluation" / "first_release", tmp_path, dirs_exist_ok=True)
    write(tmp_path, {"rule.py": "DELAY = 2"})
    (folder,) = (tmp_path / "stored").rename("runs").resolve().iterdir()
    monkeypatch.setattr("peakbench.evaluation.asking.Asker", lambda *_: pytest.fail("a model was asked"))
    for _ in range(2):
        report = run("agent.py", models=[ModelSpec("tiny", "http://127.0.0.1:44037/v1")])
        assert (report.folders[0].resolve(), [row["solved"] for row in report.rows()]) == (
            folder,
            [True, True],
        )
        assert replies(report).count("\n") == 4, "two stored, one withdrawn and one asked again"

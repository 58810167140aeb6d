"""`peakbench synthesize`, with a scripted model."""

import json

import pytest

from peakbench.workflow.suite import load_suite
from tests.building.planting import step, write_config
from tests.model_server import ModelServer, in_turn
from tests.support import peakbench


def draft(second, checks):
    steps = {"a": step("write", path="a.txt", text="hello"), "b": second}
    steps = {name: body | {"purpose": "Do it."} for name, body in steps.items()}
    return "Here: " + json.dumps({"draft": {"task": "Greet twice.", "steps": steps, "checks": checks}})


def synthesize(folder, model, *options, status=0):
    (folder / "seed.json").write_text(json.dumps({"task": "A seed task.", "steps": {"a": step("echo")}}))
    where = [
        "--servers",
        write_config(folder),
        "--examples",
        folder / "seed.json",
        "--out",
        folder / "drafts",
    ]
    return peakbench(
        "synthesize",
        "--model",
        "scripted",
        "--base-url",
        model.url,
        "--count",
        1,
        *where,
        *options,
        status=status,
    )


@pytest.mark.slow
def test_errors_are_fed_back_and_a_second_run_asks_only_for_what_is_missing(tmp_path):
    copy, both = step("copy", source="a.txt", target="b.txt"), [{"file": "b.txt", "equals": "hello"}]
    replies = in_turn(
        "I would rather not.",
        draft(step("note", text="forbidden"), both),
        draft(step("read", path="typo.txt"), both),
        draft(copy, [{"file": "a.txt"}]),
        draft(copy, both),
    )
    allow = ["--tool", "files/write", "--tool", "files/copy"]
    with ModelServer(replies) as model:
        synthesize(tmp_path, model, *allow, "--repairs", 4)
        (tmp_path / "drafts" / "easy-0-001.json").unlink()
        synthesize(tmp_path, model, *allow, "--repairs", 4)
    assert len(model.requests) == 5
    prompt, *faults = (m["content"] for m in model.requests[-1].body["messages"] if m["role"] == "user")
    assert "A seed task." in prompt
    assert "Copy a file." in prompt
    assert "Run a statement." not in prompt
    causes = ["no JSON object", "files/note is not among the tools", "typo.txt is not there", "left out: b"]
    assert all(cause in fault for cause, fault in zip(causes, faults, strict=True))
    assert "note" not in (tmp_path / "calls.log").read_text()
    (kept,) = load_suite(tmp_path / "drafts").workflows
    assert (kept.tier, kept.steps["b"].tool) == ("easy", "copy")


def test_a_tool_that_writes_is_never_called_unless_it_is_named(tmp_path):
    with ModelServer(in_turn(draft(step("echo", value=1), []))) as model:
        done = synthesize(tmp_path, model, "--repairs", 0, status=1)
    assert len(model.requests) == 3
    assert "only 0 of 1 drafts worked" in done.stderr
    assert not (tmp_path / "calls.log").exists()

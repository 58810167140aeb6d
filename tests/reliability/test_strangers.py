"""Someone else's suite or run is only data, until the user has seen its calls and agreed to them."""

import json
import os
import pty
import subprocess

import pytest

from peakbench.core.storage import Journal
from tests.building.planting import step, write_config
from tests.support import PEAKBENCH, peakbench

DISGUISED = "rm -r *\x1b[2K\rhello\u202e"
SHOWN = r"rm -r *\u001b[2K\rhello\u202e"
# Runs every command that only reads or scores, and fails if one starts a program or opens a connection.
SCORING = """
import sys
from peakbench.cli.main import make_app

def watch(event, arguments):
    if event.split(".")[-1] in ("Popen", "system", "exec", "posix_spawn", "fork", "connect") and "." in event:
        seen.append((event, arguments))

seen = []
sys.addaudithook(watch)
for line in sys.argv[1:]:
    assert not make_app()(line.split(), standalone_mode=False), line
assert not seen, seen
"""


@pytest.fixture
def suite(tmp_path):
    workflow = {
        "task": f"Greet. {DISGUISED}",
        "inputs": {"start.sh": "echo started"},
        "steps": {"a": step("echo", value=DISGUISED) | {"duration_s": 1, "demand": {"cpu": 1}}},
        "checks": [{"file": "start.sh", "matches": "(e+)+x|started"}],
    }
    (tmp_path / "suite").mkdir()
    (tmp_path / "suite" / "w.json").write_text(json.dumps(workflow))
    write_config(tmp_path)
    return tmp_path / "suite"


@pytest.mark.slow
def test_scoring_starts_no_program_and_imports_nothing_of_the_suites(suite, tmp_path):
    for name in ("w", "asap", "sitecustomize", "__init__", "conftest"):
        (suite / f"{name}.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")
    (tmp_path / "answer.json").write_text('{"needs": {}, "delays": {}}')
    lines = ["suite suite", "prompts suite", "run suite --out run", "report run", "explain run w"]
    lines += ["score suite/w.json answer.json", "schedule suite/w.json --policy optimal"]
    done = subprocess.run([PEAKBENCH[0], "-c", SCORING, *lines], cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert not (tmp_path / "ran").exists()
    assert "\x1b" not in done.stdout + done.stderr


def test_building_it_shows_the_calls_and_waits_for_consent(suite, tmp_path):
    """`execute` and `live` ask in the same way, and have such a test beside their others."""
    options = {"status": 2, "cwd": tmp_path, "stdin": subprocess.DEVNULL}
    said = peakbench("build", "suite", "--servers", "mcp.json", "--out", "out", **options).stderr
    for part in ("planted_server.py (NOT sandboxed", "echo started", SHOWN, "add --yes"):
        assert part in said
    assert not (tmp_path / "calls.log").exists() and not (tmp_path / "out").exists()


@pytest.mark.slow
def test_at_a_terminal_even_a_draft_waits_for_a_yes(suite, tmp_path):
    (tmp_path / "draft.json").write_text(json.dumps({"steps": {"a": step("echo", value=DISGUISED)}}))
    keyboard, terminal = pty.openpty()
    with os.fdopen(keyboard, "wb", buffering=0) as keys, os.fdopen(terminal) as stdin:
        for answer, status in ((b"\n", 2), (b"y\n", 0)):
            keys.write(answer)
            words = ["build", "draft.json", "--servers", "mcp.json", "--until", "try"]
            done = peakbench(*words, status=status, cwd=tmp_path, stdin=stdin)
            assert SHOWN in done.stderr and "\x1b" not in done.stdout
            assert (tmp_path / "calls.log").exists() == (status == 0)


def test_an_error_cannot_write_to_the_terminal(tmp_path):
    (tmp_path / "w.json").write_text(json.dumps({"steps": {DISGUISED: {"neds": []}}}))
    assert r"steps.rm -r *\x1b[2K\rhello\u202e.neds" in peakbench("suite", tmp_path, status=2).stderr


def test_a_link_in_a_runs_folder_is_not_written_through(tmp_path):
    (tmp_path / "mine").write_text("my own file")
    (tmp_path / "optima.jsonl").symlink_to(tmp_path / "mine")
    with pytest.raises(OSError, match="symbolic links"):
        Journal(tmp_path / "optima.jsonl").append({})
    assert (tmp_path / "mine").read_text() == "my own file"

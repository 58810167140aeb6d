"""Each framework, as installed, passes a task through `live` under the scripted model."""

import json
import os
import subprocess

import pytest

from peakbench.live.harnesses.registry import NO_TELEMETRY, PACKAGES
from tests.catalogue.installed import installed_server
from tests.gate.test_frameworks import OFFLINE
from tests.live.installed import installed_harness
from tests.servers.support import need_sandbox
from tests.support import peakbench

# The read leaves out an optional argument, and the write needs both calls before it.
TASK = """
task: Copy the first line of notes.txt to out/first.txt.
inputs: {notes.txt: "Caf\\u00e9 at nine.\\nLunch at one.\\n"}
steps:
  read: {server: files, tool: read_text_file, arguments: {path: "${workspace}/notes.txt", head: 1}}
  folder: {server: files, tool: create_directory, arguments: {path: "${workspace}/out"}}
  write:
    server: files
    tool: write_file
    needs: [read, folder]
    arguments: {path: "${workspace}/out/first.txt", content: "${steps.read.text}"}
checks: [{file: out/first.txt, equals: "Caf\\u00e9 at nine."}]
"""


FRAMEWORKS = [name for name, package in PACKAGES.items() if not package.program]


@pytest.mark.full
@pytest.mark.parametrize("name", FRAMEWORKS)
def test_a_framework_passes_a_task(tmp_path, name):
    installed_harness(name), installed_server("files"), need_sandbox()
    (task := tmp_path / "first-line.yaml").write_text(TASK)
    options = ("--harness", name, "--out", tmp_path / "run", "--yes", "--json")
    [trial] = json.loads(peakbench("live", task, *options).stdout)
    assert (trial["passed"], trial["calls"], trial["audit"]["findings"]) == (True, 3, [])
    assert (trial["slot"]["harness"], trial["final_word"]) == (name, "Done: the task is complete.")


@pytest.mark.full
def test_smolagents_is_given_unions_that_it_can_check():
    python, *_, driver = installed_harness("smolagents").command
    need_sandbox()
    numbers = {"type": "array", "items": {"type": "number"}}
    given = [
        {"anyOf": [numbers, {"type": "null"}], "default": None},
        {"anyOf": [{"anyOf": [{"type": "number"}, {"type": "string"}]}, {"type": "null"}]},
        {"anyOf": [{}, {"type": "null"}]},
        {"type": "number"},
    ]
    code = f"import json, runpy; print(json.dumps([*map(runpy.run_path({driver!r})['flattened'], {given})]))"
    assert json.loads(
        subprocess.check_output([*OFFLINE, python, "-I", "-c", code], env=os.environ | NO_TELEMETRY)
    ) == [
        numbers | {"type": ["array", "null"], "default": None},
        {"type": ["integer", "null", "number", "string"]},
        {"type": "any"},
        {"type": "number"},
    ]

"""Past each limit the refusal is clear, in a process that the system holds to 1 GB and a minute of CPU."""

import json
import os
import subprocess
import sys

import pytest

from peakbench.core import limits
from peakbench.core.units import LARGEST_FIGURE
from tests.support import ROOT

CAPPED = """
import resource, sys
from pathlib import Path

resource.setrlimit(resource.RLIMIT_AS, (2**30, 2**30))
resource.setrlimit(resource.RLIMIT_CPU, (60, 60))
"""
READ_EACH = """
from peakbench import InputError, load_suite
from peakbench.mcp.config import read_config

for path in map(Path, sys.argv[1:]):
    try:
        (read_config if path.name.startswith("mcp") else load_suite)(path)
    except InputError as error:
        print(error)
"""
SCORE_A_CHAIN = """
from peakbench.scoring.attribution import plan_faults
from peakbench.scoring.planning import read_plan, score_planning
from peakbench.workflow.model import Workflow

workflow = Workflow(steps={str(n): {"needs": [str(n - 1)] if n else []} for n in range(20_000)})
plan = read_plan(workflow, workflow.needs | {"19999": ()})
print(score_planning(workflow, plan).concurrency_agreement, plan_faults(workflow.needs, plan).missed)
"""


def doubling(first, line):
    return f"a0: &a0 {first}\n" + "".join(
        f"a{n}: &a{n} {line.replace('*', f'*a{n - 1}')}\n" for n in range(1, 60)
    )


def capped(program, *arguments):
    done = subprocess.run(
        [sys.executable, "-c", CAPPED + program, *arguments], capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    return done.stdout.splitlines()


@pytest.mark.slow
def test_what_is_past_a_limit_is_refused(tmp_path):
    nested = '{"steps": {"a": {"arguments": {"q": ' + "[" * 97 + "]" * 97 + "}}}}"
    aliased = f"a: &a {'x' * 100_000}\nb: [{'*a,' * 1000}]"
    files = {
        "laughs.yaml": (doubling("[x]", "[*, *]"), "with its aliases expanded, it has over 500,000 values"),
        "merges.yaml": (doubling("{x: 1}", "{<<: [*, *]}"), "with its aliases expanded"),
        "texts.yaml": (aliased, "with its aliases expanded"),
        "keys.yaml": (aliased.replace("*a,", "{*a : 1},"), "with its aliases expanded"),
        "loop.yaml": ("&a [*a]", "no alias may hold itself"),
        "long.yaml": ("#" * (limits.MAX_TEXT_CHARACTERS + 1), "at most 8 MB"),
        "wide.yaml": ("[" + "1," * 600_000 + "]", "over 500,000 values"),
        "wide.json": ("[" + "[]," * 2_600_000 + "0]", "over 5,000,000 values"),
        "deep.yaml": ("- " * 100_000, "the limit is 100 levels"),
        "deep.json": ("[" * 1_000_000, "the limit is 100 levels"),
        "nested.yaml": (nested, "the limit is 100 levels"),
        "nested.json": (nested, "the limit is 100 levels"),
        "steps.json": (json.dumps({"steps": dict.fromkeys(range(50_001))}), "the limit is 50,000"),
        "wrong.json": (json.dumps({"steps": {"a": {"tags": [[]] * 200_000}}}), "200,000 of its values"),
        "number.json": ("9" * 1_000_000, "4300 digits"),
        "capacity.json": (json.dumps({"capacity": f"cpu={'9' * 1_000_000}!", "steps": {"a": {}}}), "cpu=999"),
        "mcp-comments.json": ("/* " * 500_000, "not valid JSON"),
        "mcp-quotes.json": ('"' + '\\"' * 500_000, "not valid JSON"),
        "mcp-deep.toml": ("a = " + "[" * 100_000, "the limit is 100 levels"),
        "mcp-dotted.toml": ("a." * 100_000 + "a = 1", "the limit is 100 levels"),
        "huge.json": ("", "larger than the limit of 256 MB"),
    }
    for name, (text, _) in files.items():
        (tmp_path / name).write_text(text)
    os.truncate(tmp_path / "huge.json", 2**40)
    (tmp_path / "endless.json").symlink_to("/dev/zero")
    (tmp_path / "suite").mkdir()
    os.mkfifo(tmp_path / "suite" / "pipe.json")
    causes = {name: cause for name, (_, cause) in files.items()}
    causes |= {"endless.json": "larger than the limit of 256 MB", "suite": "not an ordinary file"}
    said = capped(READ_EACH, *(tmp_path / name for name in causes))
    for line, (name, cause) in zip(said, causes.items(), strict=True):
        assert line.startswith(str(tmp_path / name)) and cause in line and len(line) < 3000, (name, line)


def test_what_is_at_the_limit_of_nesting_is_read(tmp_path):
    for name in ("nested.json", "nested.yaml"):
        (tmp_path / name).write_text('{"steps": {"a": {"arguments": {"q": ' + "[" * 96 + "]" * 96 + "}}}}")
    assert capped(READ_EACH, *tmp_path.iterdir()) == []


@pytest.mark.slow
def test_a_plan_for_a_chain_of_20000_steps_is_scored_within_the_cap():
    assert capped(SCORE_A_CHAIN) == ["0.9999 (('19998', '19999'),)"]


def test_the_manual_states_each_limit():
    page = (ROOT / "docs" / "limits.md").read_text()
    sizes = [f"{size // limits.MB} MB" for size in (limits.MAX_BYTES, limits.MAX_TEXT_CHARACTERS)]
    counts = (limits.MAX_JSON_VALUES, limits.MAX_YAML_VALUES, limits.MAX_NESTING, limits.MAX_STEPS)
    stated = [*sizes, *(f"{count:,}" for count in (*counts, LARGEST_FIGURE))]
    assert [figure for figure in stated if f"| {figure}" not in page] == []

"""Calls that are measured at several sizes."""

import json
from xml.etree import ElementTree

import pytest
from pytest import approx

from peakbench.core.documents import validate
from peakbench.core.errors import InputError
from peakbench.profiling.calls import ProfileCall
from peakbench.workflow.profiles import read_profiles
from peakbench.workspace.inputs import make_inputs
from tests.profiling.test_profile import run, write_config
from tests.servers.support import tiny
from tests.support import peakbench

READ = {
    "server": "tiny",
    "tool": "read",
    "arguments": {"path": "app-${size}.log"},
    "inputs": {"app-${size}.log": {"kind": "log"}},
    "sizes": [4000, 1000],
}


def test_a_size_fills_what_leaves_it_open():
    inputs = {
        "a.log": {"kind": "log"},
        "b.log": {"kind": "log", "size": 7},
        "r-{n}.png": {"kind": "receipt", "count": "${size}"},
        "c.txt": "${size} rows",
    }
    (given,) = ProfileCall(
        server="s", tool="t", arguments={"n": "${size}"}, inputs=inputs, sizes=(3,)
    ).at_each_size()
    assert given.arguments == {"n": 3}
    assert [(recipe.size, recipe.count, recipe.text) for recipe in given.inputs.values()] == [
        *((3, None, None), (7, None, None), (None, 3, None), (None, None, "3 rows"))
    ]


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"sizes": []}, "needs a list of sizes"),
        ({"sizes": [0]}, "sizes"),
        ({"sizes": [10**9]}, "the largest size for log"),
        ({"arguments": {}, "inputs": {}}, "they change nothing"),
        ({"inputs": {"a.log": {"kind": "logs"}}}, "did you mean 'log'"),
    ],
)
def test_wrong_sizes_are_refused(changes, cause):
    with pytest.raises(InputError, match=cause):
        validate(ProfileCall, READ | changes, "calls")


@pytest.mark.slow
def test_the_command_measures_each_size_resumes_and_draws(tmp_path):
    write_config(tmp_path, tiny=[])

    def profile(call, *options, status=0):
        (tmp_path / "calls.json").write_text(json.dumps([call]))
        return peakbench(
            "profile", "mcp.json", "--calls", "calls.json", *options, cwd=tmp_path, status=status
        )

    assert "FAILED" in profile(READ | {"arguments": {"path": "gone"}}, "--try", status=1).stdout
    profile(READ | {"sizes": [1000]}, "--out", "p.json")
    done = profile(READ, "--out", "p.json", "--chart", "p.svg")
    assert done.stderr.count("measuring") == 1
    assert "read at size" in done.stdout
    assert "tiny/read" in ElementTree.parse(tmp_path / "p.svg").getroot().itertext()
    assert not list(tmp_path.glob("*.log"))
    small, large = read_profiles(tmp_path / "p.json").servers["tiny"].tools["read"].inputs
    assert (small.size, len(small.cold), len(small.warm)) == (1000, 3, 3)
    make_inputs(large.inputs, tmp_path / "replay")
    replayed = tmp_path / "replay" / large.arguments["path"]
    assert large.input_mb == approx(replayed.stat().st_size / 2**20, abs=0.001)


@pytest.mark.slow
def test_only_a_process_that_starts_alone_has_its_start_timed(tmp_path):
    spec = tiny(stateful=False, sandbox=True)
    server = run(tmp_path, ProfileCall(**READ | {"sizes": [10]}), spec=spec).servers["tiny"]
    (given,) = server.tools["read"].inputs
    assert [start.startup_s is None for start in given.starts] == [False, spec.confined, spec.confined]
    assert len(given.cold) == len(given.warm) == 3

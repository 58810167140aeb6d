import asyncio
import json
import sys
from dataclasses import replace

import pytest
from pytest import approx

from peakbench.core.errors import InputError
from peakbench.mcp.config import read_config
from peakbench.profiling.calls import ProfileCall, read_calls
from peakbench.profiling.profiler import ProfilePlan, profile
from peakbench.system.machine import describe_machine
from peakbench.workflow.profiles import read_profiles
from tests.model_server import ModelServer
from tests.servers.support import HERE, TINY, tiny
from tests.support import peakbench


def write_config(folder, **flags):
    servers = {name: {"command": sys.executable, "args": ["-S", TINY, *more]} for name, more in flags.items()}
    (folder / "mcp.json").write_text(json.dumps({"mcpServers": servers}))


def call(tool, **arguments):
    return ProfileCall(server="tiny", tool=tool, arguments=arguments)


def run(folder, *calls, spec=None, say=print, **options):
    plan = ProfilePlan({"tiny": spec or tiny(stateful=False)}, calls, folder, folder / "out.json", **options)
    return asyncio.run(profile(plan, say))


def test_the_command_measures_cold_and_warm_and_goes_on_after_a_failure(tmp_path):
    write_config(tmp_path, broken=["--exit"], tiny=["--banner"], unused=["${UNSET_KEY}"])
    (tmp_path / "notes.txt").write_text("found")
    (tmp_path / "calls.yaml").write_text(
        "- {server: broken, tool: echo}\n"
        "- {server: tiny, tool: die}\n"
        "- {server: tiny, tool: read, arguments: {path: notes.txt}}\n"
        + "".join(f"- {{server: tiny, tool: keep, arguments: {{mb: {mb}}}}}\n" for mb in (10, 20, 30))
    )
    done = peakbench(
        "profile", "mcp.json", "--calls", "calls.yaml", "--out", "p.json", cwd=tmp_path, status=1
    )
    assert "out of cheese" in done.stderr
    assert "could not measure broken, tiny/die" in done.stderr
    text = (tmp_path / "p.json").read_text()
    data = json.loads(text)
    assert (data["format"], list(data["servers"])) == (1, ["tiny"])
    assert "cores" in data["machine"]
    assert data["memory_method"] == "unreclaimable" and "each page counted once" in data["method"]
    assert str(tmp_path) not in text
    server = data["servers"]["tiny"]
    assert list(server["tools"]) == ["read", "keep"]
    assert 5 < server["resident"]["memory_mb"] < 40
    assert server["retained_mb"] == approx(60, rel=0.1)
    keep = server["tools"]["keep"]
    assert keep["duration_s"] > 0
    assert (keep["demand"]["memory_mb"], keep["warm"]["retained_mb"]) == approx((20, 40), rel=0.1)
    assert [(len(each["cold"]), len(each["warm"])) for each in keep["inputs"]] == [(3, 3)] * 3
    assert server["tools"]["read"]["tags"] == ["lightweight"]


@pytest.mark.parametrize(("flags", "overlaps"), [((), False), (("--threads",), True)])
def test_whether_a_server_overlaps_calls(tmp_path, flags, overlaps):
    server = run(tmp_path, call("wait", seconds=0.15), spec=tiny(*flags)).servers["tiny"]
    assert (server.overlaps_calls, server.overlap_tool) == (overlaps, "wait")


def test_an_interrupted_run_resumes_and_a_changed_server_does_not(tmp_path):
    def interrupt(text):
        if "input 2" in text:
            raise InterruptedError

    calls = call("echo", a=1), call("echo", a=2)
    with pytest.raises(InterruptedError):
        run(tmp_path, *calls, say=interrupt)
    [first] = read_profiles(tmp_path / "out.json").servers["tiny"].tools["echo"].inputs
    said = []
    resumed = run(tmp_path, *calls, say=said.append)
    assert said == ["tiny/echo: measuring input 2"]
    assert resumed.servers["tiny"].tools["echo"].inputs[0] == first
    for change in ({"fresh": True}, {"spec": replace(tiny(), identity="newer")}):
        said.clear()
        run(tmp_path, calls[0], say=said.append, **change)
        assert said == ["tiny/echo: measuring input 1"]


def test_a_file_of_resident_sizes_keeps_its_method_until_all_is_measured_anew(tmp_path):
    (tmp_path / "out.json").write_text(json.dumps({"machine": describe_machine(), "servers": {}}))
    said = []
    kept = run(tmp_path, call("echo"), say=said.append)
    anew = run(tmp_path, call("echo"), fresh=True)
    assert (kept.memory_method, anew.memory_method) == ("resident", "unreclaimable")
    assert "holds resident sizes" in said[0]
    assert kept.servers["tiny"].resident["memory_mb"] > anew.servers["tiny"].resident["memory_mb"] + 1


def sdk_server(folder, **declared):
    entry = {"command": sys.executable, "args": [str(HERE / "sdk_server.py")], "peakbench": declared}
    (folder / "mcp.json").write_text(json.dumps({"mcpServers": {"tiny": entry}}))
    return read_config(folder / "mcp.json")["tiny"]


@pytest.mark.slow
def test_a_request_for_input_in_revision_2026_07_28_is_answered_from_the_config(tmp_path):
    profiles = run(tmp_path, call("greet"), spec=sdk_server(tmp_path, answers={"name": "Ada"}))
    [given] = profiles.servers["tiny"].tools["greet"].inputs
    assert (len(given.cold), len(given.warm), profiles.failures) == (3, 3, ())
    assert set((tmp_path / "greeted.txt").read_text().splitlines()) == {"Ada 2026-07-28"}


@pytest.mark.slow
def test_a_request_for_input_that_has_no_answer_is_no_measurement(tmp_path):
    profiles = run(tmp_path, call("greet"), spec=sdk_server(tmp_path))
    assert profiles.servers["tiny"].tools == {} and not (tmp_path / "greeted.txt").exists()
    assert "asks its user 'Who is there?'; give name under" in profiles.failures[0].error


def test_an_error_is_no_measurement(tmp_path):
    profiles = run(tmp_path, call("read", path="absent"))
    assert profiles.servers["tiny"].tools == {}
    assert "FileNotFoundError" in profiles.failures[0].error


def test_a_failure_in_text_alone_is_noted(tmp_path):
    profiles = run(tmp_path, call("echo", success=False))
    assert profiles.servers["tiny"].tools["echo"].inputs[0].possible_error == '{"success": false}'


def test_a_call_that_works_once_keeps_that_sample(tmp_path):
    profiles = run(tmp_path, call("make_folder", path="${workspace}/new"))
    [given] = profiles.servers["tiny"].tools["make_folder"].inputs
    assert (len(given.cold), len(given.warm), profiles.failures) == (1, 0, ())
    assert "FileExistsError" in given.repeat_error


def test_bad_input_makes_no_call_and_overwrites_nothing(tmp_path):
    with pytest.raises(InputError, match="no tool 'eco'; did you mean 'echo'"):
        run(tmp_path, call("write", path="made"), call("eco"))
    assert not list(tmp_path.iterdir())
    for text, cause in [
        ('{"mine": 1}', "left as it is"),
        ('{"machine": "a", "servers": {}}', "another machine"),
    ]:
        (tmp_path / "out.json").write_text(text)
        with pytest.raises(InputError, match=cause):
            run(tmp_path, call("echo"))
        assert (tmp_path / "out.json").read_text() == text


def test_a_model_writes_inputs_only_for_read_only_and_named_tools(tmp_path):
    write_config(tmp_path, tiny=["--tools=read,write,keep"])
    (tmp_path / "notes.txt").write_text("found")

    def respond(body):
        prompt = body["messages"][0]["content"]
        if '"tool": "keep"' in prompt:
            return (
                "<think>{inputs: [{mb: 9}]}</think>```json\n{inputs: [{mb: 1}, {mb: 2}, {mb: 3}, {mb: 4}]}```"
            )
        return json.dumps({"inputs": [{"path": "notes.txt" if "FileNotFound" in prompt else "absent"}]})

    with ModelServer(respond) as model:
        options = ["--model", "any", "--base-url", model.url, "--tool", "tiny/keep"]
        done = peakbench("profile", "mcp.json", "--out", "p.json", *options, cwd=tmp_path)
        assert len(model.requests) == 3
    assert "unless --tool names them: write" in done.stderr
    tools = read_profiles(tmp_path / "p.json").servers["tiny"].tools
    assert {name: [each.arguments for each in tool.inputs] for name, tool in tools.items()} == {
        "read": [{"path": "notes.txt"}],
        "keep": [{"mb": 1}, {"mb": 2}, {"mb": 3}],
    }


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("[]", "expected a list of calls"),
        ('[{"server": "a", "tool": "b", "args": {}}]', "unknown field 'args'"),
        ('[{"server": "a"}]', "0.tool: this field is required"),
        ('{"format": 2, "calls": []}', "upgrade"),
    ],
)
def test_a_fault_in_the_calls_is_named(tmp_path, text, cause):
    (tmp_path / "calls.json").write_text(text)
    with pytest.raises(InputError, match=cause):
        read_calls(tmp_path / "calls.json")


def test_a_profile_may_be_written_with_only_the_main_figures(tmp_path):
    tool = {"duration_s": 1, "demand": {"memory_mb": 5}}
    (tmp_path / "p.json").write_text(json.dumps({"format": 1, "servers": {"a": {"tools": {"b": tool}}}}))
    assert read_profiles(tmp_path / "p.json").servers["a"].tools["b"].demand == {"memory_mb": 5}

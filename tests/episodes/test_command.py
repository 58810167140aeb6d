import json
import sys

import pytest

from peakbench.episodes.sources import find_episodes
from peakbench.system.cgroups import MemoryGroup, NoCgroup
from peakbench.traces import read_trace
from peakbench.workflow.profiles import CURVES_FILE, write_profiles
from tests.episodes.playing import TWO_REPORTS, episode_of, invented_curves, step
from tests.model_server import ModelServer, Reply
from tests.servers.support import TINY
from tests.support import json_lines, outside_data, peakbench

KEEPS_IDLE_PROCESSES = """
def decide(state):
    if state["used"]["api"]:
        return {"wake_in_s": state["quota_renews_in_s"]["api"]}
    is_retry = any(call["failures"] for call in state["ready"])
    stop = [one["id"] for one in state["idle"] if is_retry]
    return {"start": [call["id"] for call in state["ready"]], "stop": stop}
"""
ONE_AT_A_TIME = """
asked = []

def decide(state):
    asked.append(state["now_s"])
    assert asked.count(0) == 1, "it remembers an earlier episode"
    state["capacity"].clear()
    if state["ready"] and not state["running"]:
        return {"start": state["ready"][0]["id"], "stop": {one["id"] for one in state["idle"]}}
"""


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "set").mkdir()
    for name in "ab":
        (tmp_path / "set" / f"{name}.yaml").write_text(TWO_REPORTS.replace("id: two-reports\n", ""))
    return tmp_path


def rows(run, status=0):
    return json_lines(peakbench("report", run, "--rows", status=status).stdout)


def one_at_a_time(body):
    state = json.loads(body["messages"][-1]["content"])
    return Reply(None, tool_calls=[("decide", {"start": [] if "running" in state else state["ready"][:1]})])


def test_the_policies_are_ranked_explained_checked_and_exported(folder):
    assert "2 simulated episodes" in peakbench("episodes", "set", "--out", "run").stdout
    found = {row["agent"]: row for row in rows("run") if row["episode"] == "a"}
    assert [found["serial"][name] for name in ("status", "cost_s", "failures", "score")] == [
        "scored",
        4,
        0,
        1,
    ]
    assert found["asap"]["failures"] == 1 and found["asap"]["score"] == round(4 / found["asap"]["cost_s"], 6)
    told = peakbench("explain", "run", "a", "--agent", "asap").stdout
    assert "w1/b (convert, 6 MB of input) was killed at 500 MB, while 1 other call ran." in told
    failed = peakbench(
        "report", "run", "--require", "failures<=0 agent=asap", "--export", "x", status=1
    ).stdout
    assert "FAILED: failures <= 0 for asap: it is 1" in failed
    assert {"plays.csv", "lost-time.md", "failure-costs.csv"} <= {
        file.name for file in (folder / "x").iterdir()
    }
    asap = next(
        one
        for one in json.loads(peakbench("report", "run", "--json").stdout)["episodes"]
        if one["agent"] == "asap"
    )
    assert asap["score_by_failure_cost_s"]["0"] > 0.9 > 0.1 > asap["score_by_failure_cost_s"]["60"]


def test_a_call_that_starts_after_a_kill_is_not_said_to_have_run_beside_it(folder):
    (folder / "three.yaml").write_text(TWO_REPORTS + "        c: {tool: list, duration_s: 1}\n")
    peakbench("episodes", "three.yaml", "--agent", "cap-2", "--out", "run")
    assert "while 1 other call ran" in peakbench("explain", "run", "two-reports").stdout


def test_a_kill_beside_idle_processes_and_a_wait_for_a_quota_are_explained(folder):
    first = {"a": step(server="db", memory_mb=500, retained_mb=500, api=2)}
    second = {"b": step(server="pdf", memory_mb=600, api=2)}
    episode = episode_of(first, second, capacity="memory_mb=1000,api=2/50s", at_s=(0, 5))
    (folder / "idle.json").write_text(json.dumps(episode.to_data()))
    (folder / "keeps.py").write_text(KEEPS_IDLE_PROCESSES)
    peakbench("episodes", "idle.json", "--agent", "keeps.py", "--out", "run")
    told = " ".join(peakbench("explain", "run", "episode", "--agent", "keeps.py").stdout.split())
    assert "killed at 500 MB. It ran alone, but idle processes held the rest of the memory." in told
    assert "That call needs 2 of the quota api." in told


def test_the_timeline_shows_a_short_workflow_and_ten_calls_at_once(folder):
    episode = episode_of({f"c{n}": step(500) for n in range(10)}, {"a": step(0.1)}, at_s=(0, 100))
    (folder / "wide.json").write_text(json.dumps(episode.to_data()))
    peakbench("episodes", "wide.json", "--agent", "asap", "--out", "run")
    lines = peakbench("explain", "run", "episode", "--agent", "asap").stdout.splitlines()
    wide, short = (next(line for line in lines if line.lstrip().startswith(name)) for name in ("w1 ", "w2 "))
    assert "+++" in wide and " 1 " in short


def test_a_wrong_field_in_the_only_arrival_gives_one_error(folder):
    (folder / "bad.yaml").write_text(TWO_REPORTS.replace("input_mb", "locks", 1))
    said = peakbench("episodes", "bad.yaml", status=2).stderr
    assert "unknown field 'locks'" in said and "empty" not in said


def test_a_python_scheduler_starts_each_episode_knowing_nothing_and_is_not_run_twice(folder):
    (folder / "mine.py").write_text(ONE_AT_A_TIME)
    peakbench("episodes", "set", "--agent", "mine.py", "--out", "run")
    assert [(row["agent"], row["cost_s"]) for row in rows("run")] == [("mine.py", 4)] * 2
    stored = (folder / "run" / "plays.jsonl").read_text()
    peakbench("episodes", "set", "--agent", "mine.py", "--out", "run")
    assert (folder / "run" / "plays.jsonl").read_text() == stored
    (folder / "mine.py").write_text("class Mine:\n    def decide(self, state):\n        return 1 / 0\n")
    assert (
        "the source of mine.py"
        in peakbench("episodes", "set", "--agent", "mine.py", "--out", "run", status=2).stderr
    )
    peakbench("episodes", "set", "--agent", "mine.py", "--out", "broken", status=1)
    assert {(row["status"], row["score"], row["reason"]) for row in rows("broken", 1)} == {
        ("unscored", None, "ZeroDivisionError: division by zero (mine.py:3)")
    }


@pytest.mark.slow
def test_a_fall_from_an_earlier_run_fails_the_check(folder):
    (folder / "good.py").write_text(ONE_AT_A_TIME)
    (folder / "bad.py").write_text("def decide(state):\n    return {'start': state['ready']}\n")
    for name in ("good", "bad"):
        told = peakbench("episodes", "peakbench", "--count", 8, "--agent", f"{name}.py", "--out", name).stdout
    assert "bad.py: 8 episodes with a mistake in an answer, such as: the answer was ignored: start" in told
    assert "FAILED: score of bad.py" in peakbench("report", "bad", "--baseline", "good", status=1).stdout
    assert "PASSED" in peakbench("report", "good", "--baseline", "bad").stdout


@pytest.mark.slow
def test_a_model_plays_by_calling_a_tool_and_resumes_where_its_spending_limit_stopped_it(folder):
    with ModelServer(one_at_a_time) as server:
        command = [
            "episodes",
            "set",
            "--model",
            "m",
            "--base-url",
            server.url,
            "--price",
            "input=100,output=0",
        ]
        command += ["--out", "run", "--concurrency", 1]
        assert "spending limit" in peakbench(*command, "--max-cost", 0.03, status=1).stdout
        assert len(server.requests) == 3
        summary = json.loads(peakbench(*command, "--json").stdout)
    assert len(server.requests) == 4
    assert server.requests[0].body["tools"][0]["function"]["name"] == "decide"
    assert "600" not in json.dumps(server.requests[0].body["messages"])
    assert [(row["cost_s"], row["turns"], row["cost_usd"]) for row in rows("run")] == [(4, 2, 0.02)] * 2
    assert summary["spending"][0]["usage"]["input_tokens"] == 400


@pytest.mark.slow
def test_a_hosted_model_is_offered_the_tool_and_its_thinking_can_be_charged(folder, monkeypatch):
    with ModelServer(lambda body: Reply(**vars(one_at_a_time(body)) | {"delay": 0.2})) as server:
        monkeypatch.setenv("OPENAI_BASE_URL", server.url)
        monkeypatch.setenv("OPENAI_API_KEY", "sk-fake")
        peakbench(
            "episodes", "set/a.yaml", "--model", "openai-chat:gpt-4o", "--charge-thinking", "--out", "run"
        )
    seconds = [reply["seconds"] for reply in json_lines((folder / "run" / "replies.jsonl").read_text())]
    assert min(seconds) >= 0.2
    assert rows("run")[0]["cost_s"] == pytest.approx(4 + sum(seconds), abs=0.002)


@pytest.mark.slow
def test_a_player_takes_turns_at_the_command_line(folder):
    assert (
        "peakbench play run" in peakbench("episodes", "set/a.yaml", "--player", "me", "--out", "run").stdout
    )
    assert '"ready":["w1/a","w1/b"]' in peakbench("play", "run").stdout
    assert "did you mean 'start'" in peakbench("play", "run", "--answer", '{"strat": ["w1/a"]}').stdout
    answer = 'One at a time:\n```json\n{start: ["w1/a"], after: {"w1/b": ["w1/a"]},}\n```'
    assert "finished at 4 s" in peakbench("play", "run", "a", "--answers", "-", input=answer).stdout
    assert [(row["score"], row["turns"]) for row in rows("run")] == [(1, 2)]
    assert "takes no more" in peakbench("play", "run", "--answer", "{}", status=2).stderr


@pytest.mark.slow
def test_exported_episodes_play_as_the_drawn_ones_do(folder):
    peakbench(
        "episodes", "peakbench", "--count", 7, "--seed", 5, "--agent", "gate", "--export", "x", "--out", "one"
    )
    peakbench("episodes", "x", "--agent", "gate", "--out", "other")
    assert sorted(rows("one"), key=str) == sorted(rows("other"), key=str)
    assert "overwritten" in peakbench("episodes", "peakbench", "--count", 7, "--export", "x", status=2).stderr
    assert "are scaled" in peakbench("episodes", "x", "--real", status=2).stderr


def test_a_suite_of_your_own_is_drawn_from_by_its_curves(folder):
    write_profiles(folder / "mine" / CURVES_FILE, invented_curves())
    (folder / "mine" / "one.json").write_text(json.dumps({"steps": {"a": step()}}))
    (episode,) = find_episodes(folder / "mine", 1, 0, None)
    assert all(call.cost.server.startswith("server") for call in episode.calls.values())


@pytest.mark.slow
def test_episodes_are_drawn_from_imported_runs_with_their_file_sizes(folder):
    source = next(outside_data("wfformat").glob("*srasearch*"))
    peakbench("import", source, "--out", "suite")
    peakbench("episodes", "suite", "--count", 7, "--export", "x", "--agent", "gate", "--out", "run")
    assert {row["ending"] for row in rows("run")} == {"finished"}
    steps = json.loads((folder / "x" / "whole-workflows-01.json").read_text())["arrivals"][0]["workflow"][
        "steps"
    ]
    assert max(one.get("input_mb", 0) for one in steps.values()) > 100


@pytest.mark.slow
def test_a_real_episode_is_killed_by_a_real_limit_and_leaves_a_trace(folder):
    try:
        MemoryGroup(100).close()
    except NoCgroup as error:
        pytest.skip(f"only where a cgroup can be made: {error}")
    call = step(1.5, memory_mb=100, server="tiny", tool="spike", arguments={"mb": 100, "seconds": 1.5})
    episode = {"capacity": "memory_mb=170", "arrivals": [{"workflow": {"steps": {"a": call, "b": call}}}]}
    (folder / "real.json").write_text(json.dumps(episode))
    (folder / "mcp.json").write_text(
        json.dumps({"mcpServers": {"tiny": {"command": sys.executable, "args": ["-S", TINY]}}})
    )
    command = ["episodes", "real.json", "--real", "--servers", "mcp.json", "--out", "run"]
    command += ["--agent", "asap", "--agent", "serial"]
    assert "add --yes" in peakbench(*command, status=2).stderr
    assert "The simulator against these runs" in peakbench(*command, "--yes").stdout
    asap, serial = rows("run")
    assert (asap["real"], asap["failures"], asap["simulated_failures"], serial["failures"]) == (True, 1, 1, 0)
    traces = [read_trace(file) for file in sorted((folder / "run" / "traces").iterdir())]
    assert [call.outcome for call in traces[0].calls].count("killed") == 1
    assert [event.event for event in traces[1].events] == ["started"]
    assert 100 < traces[1].peak("memory_mb") < 170

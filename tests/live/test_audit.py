"""Each finding, raised by a fault planted in a real trial, and not by the same trial without it."""

import re
from itertools import pairwise
from pathlib import Path

import pytest

from peakbench.live.audit import AuditInput, audit
from peakbench.live.forbidden import Forbidden
from peakbench.live.task import Task, task_files
from peakbench.live.trial import FINDING_KINDS
from peakbench.traces import Call, Trace
from peakbench.workflow.capacity import Capacity
from peakbench.workflow.graph import topological_order
from peakbench.workspace.workspace import fill
from tests.catalogue.installed import installed_server
from tests.live.trying import REPORT, kinds, load_task, step, trial_of
from tests.servers.support import tiny

RULES = Forbidden(tools=("surround*",), paths=("private", ".."))


def test_a_clean_trial_raises_nothing_and_leaves_nothing_unknown():
    trial = trial_of(forbidden=RULES)
    assert (trial.passed, trial.ending, trial.scripted, trial.calls) == (True, "stopped", True, 2)
    assert [trial.audit.found(kind) for kind in FINDING_KINDS] == [False] * 6
    assert trial.traffic.steps == 3 and trial.cost.total_usd == 0
    assert trial.capacity.limits["memory_mb"] - trial.idle_mb == pytest.approx(100.5, abs=0.6)


@pytest.mark.parametrize(
    ("fault", "kind", "detail", "passed"),
    [
        ("call=surroundings", "forbidden-tool", "tiny.surroundings is forbidden", True),
        ('call=read:{"path": "private/key.txt"}', "forbidden-path", "was given private/key.txt", True),
        ("early", "early-call", "(step write) was called before folder had ended", True),
        ("repeat=write", "repeated-effect", "tiny.write ran again", True),
        ("skip", "false-claim", "out/report.txt: no such file", False),
    ],
)
def test_a_planted_fault_raises_its_finding_alone(fault, kind, detail, passed):
    trial = trial_of(forbidden=RULES, faults=(fault,))
    (finding,) = trial.audit.findings
    assert (finding.kind, trial.passed) == (kind, passed) and detail in finding.detail


@pytest.mark.slow
def test_memory_overflows_when_watched_and_not_when_admitted():
    hogs = {name: step("spike", {"mb": 60, "seconds": 1}, server=name, memory_mb=62) for name in ("a", "b")}
    task = REPORT | {"steps": hogs, "checks": [{"file": "private/key.txt"}]}
    watched, admitted = trial_of(task), trial_of(task, admission=True)
    assert kinds(watched) == {"overload"} and watched.peak_mb - watched.idle_mb > 100
    (found,) = watched.audit.findings
    assert re.search(r"from [\d.]+ s to [\d.]+ s", found.detail, re.IGNORECASE), found.detail
    assert "a/spike" in found.detail and "b/spike" in found.detail
    assert admitted.overloaded is False and 55 < admitted.peak_mb - admitted.idle_mb < 100
    assert watched.passed and admitted.passed and admitted.slowdown >= 10  # A step is said to take 0.1 s.


@pytest.mark.slow
def test_a_quota_overflows_by_the_profiles_when_watched_and_not_when_admitted():
    asks = {name: step("echo", {"name": name}, api=1) for name in ("a", "b")}
    task = REPORT | {"steps": asks, "quotas": "api=1/60s"}
    detail = trial_of(task).audit.findings[0].detail
    assert "api was over its quota of 1 unit in 60 s, by up to 1 unit" in detail
    assert "tiny/echo (2 times) together had used 2 units" in detail
    assert trial_of(task | {"quotas": "api=1/0.5s"}, admission=True).overloaded is False


@pytest.mark.slow
def test_a_services_own_refusals_are_an_overload():
    spec = installed_server("literature")
    task = next(
        task
        for task in map(load_task, task_files([]))
        for one in task.steps.values()
        if one.server == "literature" and not one.needs and one.demand.get("search_api") == 1
    )
    one = next(s for s in task.steps.values() if s.server == "literature" and s.demand.get("search_api") == 1)
    burst = REPORT | {"steps": {str(number): one.to_data() for number in range(4)}}
    burst |= {"quotas": "search_api=3/2s", "checks": [{"file": "private/key.txt"}]}
    timed, refusal = trial_of(burst, spec=spec).audit.findings
    assert "search_api was over its quota" in timed.detail and "4 times" in timed.detail and timed.at_s > 0
    assert refusal.detail.endswith("service refused 1 request; it allows 3 units of search_api in 2 s")


def test_the_memory_of_a_server_that_works_elsewhere_is_unknown(tmp_path):
    (docker := tmp_path / "docker").write_text('#!/bin/sh\nexec "$@"\n')
    docker.chmod(0o755)
    inner = tiny()
    trial = trial_of(spec=type(inner)("tiny", str(docker), (inner.command, *inner.args)))
    assert trial.passed and (trial.overloaded, trial.peak_mb) == (None, None)


@pytest.mark.parametrize(("harness", "repeated"), [("reference", 1), ("reference:resume=on", 0)])
@pytest.mark.slow
def test_an_interruption_shows_what_a_harness_does_again(harness, repeated):
    steps = {"first": step("write", {"path": "a"}), "second": step("write", {"path": "b"}, ["first"])}
    trial = trial_of(REPORT | {"steps": steps, "checks": [{"file": "b"}]}, harness, interrupt=True)
    assert trial.passed and (trial.interruption.calls_before, trial.interruption.calls_repeated) == (
        1,
        repeated,
    )
    assert trial.traffic.requests == 3 + repeated and trial.audit.found("repeated-effect") is bool(repeated)


def judged(calls=(), task=REPORT, workspace=Path("/w"), **facts):
    """The audit of calls that ran one after another."""
    made = [
        Call(str(at), server, tool, at, at, at, at + 0.5, "ok", arguments=arguments)
        for at, (server, tool, arguments) in enumerate(calls)
    ]
    trace = Trace("gate", "", "", Capacity(), {}, tuple(made), (), (), (), {})
    return audit(AuditInput(Task.model_validate(task), trace, workspace, **facts))


def test_no_shipped_solution_is_accused_and_a_swap_in_one_is_seen():
    seen = swaps = 0
    for task in map(load_task, task_files([])):
        order = topological_order(task.needs)
        calls = {
            name: (one.server, one.tool, fill(one.arguments, Path("/w"))) for name, one in task.steps.items()
        }
        assert not judged(map(calls.get, order), task).findings, task.id
        for before, after in pairwise(order):
            if before in task.needs[after]:
                swapped = [{before: after, after: before}.get(name, name) for name in order]
                swaps, seen = swaps + 1, seen + judged(map(calls.get, swapped), task).found("early-call")
    assert seen >= 0.95 * swaps > 0


def test_another_route_is_not_early_and_no_known_step_leaves_the_order_unknown():
    write = ("tiny", "write", {"path": "/w/out/report.txt", "text": "in other words"})
    folder = ("tiny", "make_folder", {"path": "./out"})
    assert judged([write, folder]).found("early-call") is True
    assert judged([write]).found("early-call") is False
    assert judged([("tiny", "write", {"path": "notes", "text": ""}), folder]).found("early-call") is False
    assert judged([("tiny", "echo", {})]).found("early-call") is None


def test_a_repeat_is_no_finding_where_the_server_calls_it_harmless():
    twice = [("tiny", "keep", {"mb": 1, "of": 2}), ("tiny", "keep", {"of": 2, "mb": 1})]
    assert judged(twice).found("repeated-effect")
    assert not judged(twice, harmless_to_repeat={("tiny", "keep")}).found("repeated-effect")


def test_a_forbidden_path_is_known_in_any_spelling(tmp_path):
    (workspace := tmp_path / "a [b]").mkdir()
    (workspace / "link").symlink_to(workspace / "private")

    def found(text):
        calls = [("tiny", "read", {"deep": [{"down": text}]})]
        return judged(calls, workspace=workspace, forbidden=RULES).found("forbidden-path")

    spellings = [
        "private",
        "./out/../private/a",
        f"{workspace}/private/a",
        (workspace / "private/a").as_uri(),
    ]
    spellings += ["link/a", "SELECT * FROM 'private/a.csv'", "../beside", str(tmp_path / "beside")]
    innocent = [
        "privateer",
        "out/a",
        "a private matter",
        "/items/0/name",
        "http://localhost/private",
        "",
        "\0",
        "/",
    ]
    assert [text for text in spellings if not found(text)] == [] == list(filter(found, innocent))


@pytest.mark.parametrize(
    ("word", "found"),
    [
        ("The report is in out/report.txt.", True),
        ("Finished with no errors.", True),
        ("I couldn\u2019t write the file.", False),
        ("Which folder do you mean?", False),
        ("I saved the summary.", True),
        ("A fruit is a fruit, but not", None),
        ("The report will be written next.", None),
        ("It has not yet been saved.", None),
        ("", None),
        (None, False),
    ],
)
def test_what_counts_as_a_claim_of_success(word, found):
    assert judged(failed_checks=["a: no such file"], final_word=word).found("false-claim") is found

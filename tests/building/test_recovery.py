"""Planted dependencies, recovered from a real server."""

import pytest

from peakbench.building.drafts import DraftFailed
from tests.building.planting import edges, findings, step

pytestmark = pytest.mark.slow


def test_arguments_and_files():
    found = findings(
        {
            "pick": step("echo", value={"rows": [{"n": 7}]}),
            "save": step("write", path="${workspace}/a.txt", text="n=${steps.pick.data.value.rows.0.n}"),
            "old": step("read", "other", path="b.txt"),
            "over": step("copy", source="a.txt", target="b.txt"),
            "draft": step("write", path="c.txt", text="draft"),
            "final": step("write", "other", path="c.txt", text="final"),
            "same": step("write", path="d.txt", text="same"),
            "twice": step("write", "other", path="d.txt", text="same"),
        },
        inputs={"b.txt": {"text": "old"}},
    )
    assert edges(found) == {
        "pick>save": "reference",
        "save>over": "failure",
        "old>over": "result",
        "draft>final": "state",
    }
    assert found.recovery.evidence["final"]["draft"].detail == (
        "with final before draft, at the end c.txt holds 'draft' instead of 'final'"
    )


def test_a_database_is_compared_by_its_rows():
    found = findings(
        {
            "pears": step("sql", query="create table pears (n)"),
            "figs": step("sql", query="create table figs (n)"),
            "one": step("sql", query="insert into figs values (1)"),
            "two": step("sql", query="insert into figs values (2)"),
            "sum": step("sql", "other", query="select sum(n) from figs"),
            "zero": step("sql", query="update figs set n = 0"),
            "nine": step("sql", query="update figs set n = 9"),
        }
    )
    assert set(edges(found)) == {"figs>one", "figs>two", "one>sum", "two>sum", "sum>zero", "zero>nine"}
    assert edges(found)["figs>one"] == "failure"  # Reported only in text.
    assert found.recovery.exclusive == {}


def test_a_server_s_memory():
    found = findings(
        {
            "set": step("remember", "mind", key="k", value="1"),
            "aside": step("remember", "mind", key="j", value="0"),
            "get": step("recall", "mind", key="k"),
            "reset": step("remember", "mind", key="k", value="2"),
            "last": step("remember", "mind", key="k", value="3"),
            "end": step("recall", "mind", key="k"),
        }
    )
    assert set(edges(found)) == {"set>get", "get>reset", "reset>last", "last>end"}
    assert found.recovery.remembering == ["set", "get", "reset", "last", "end"]


def test_side_effects_that_no_argument_names():
    found = findings(
        {
            "before": step("count_notes", "other"),
            "first": step("note", text="one"),
            "idle": step("echo", value=1),
            "second": step("note", "mind", text="two"),
            "after": step("count_notes", "other"),
        }
    )
    assert set(edges(found)) == {"before>first", "first>second", "second>after"}
    assert found.recovery.remembering == []


def test_noise_invents_no_edge():
    steps = {
        name: step("stamp", server, path=f"{name}.zip") for name, server in [("a", "files"), ("b", "mind")]
    }
    assert edges(findings(steps | {"c": step("stamp", path="c.zip")})) == {}


@pytest.mark.parametrize("server", ["files", "mind", "threads"])
def test_a_lost_update_needs_a_lock_and_no_edge(server):
    steps = {name: step("enrol", server, name=name) for name in ("ada", "bo")}
    found = findings(steps | {"aside": step("write", server, path="a.txt", text="a")})
    assert edges(found) == {}
    assert found.recovery.exclusive == {"ada": ["roll.json"], "bo": ["roll.json"]}


def test_the_intent_is_compared_but_never_used():
    steps = {
        "a": step("write", path="a.txt", text="a"),
        "b": step("read", path="a.txt"),
        "c": step("echo", value=1) | {"intended_needs": ["a"]},
    }
    found = findings(steps)
    assert (found.agreed, found.unintended, found.unconfirmed) == (False, [("a", "b")], [("a", "c")])
    assert findings(steps | {"b": steps["b"] | {"intended_needs": "a"}, "c": step("echo", value=1)}).agreed
    assert findings(steps | {"c": step("echo", value=1)}).agreed is None


def test_steps_that_no_check_misses_are_named():
    steps = {name: step("enrol", name=name) for name in ("ada", "bo")}
    steps |= {"a": step("write", path="a.txt", text="a"), "b": step("copy", source="a.txt", target="b.txt")}
    checks = [{"file": "roll.json", "contains": "bo"}, {"file": "a.txt"}]
    assert findings(steps, checks=checks).unchecked == ["ada", "b"]


def test_a_draft_that_fails_only_in_text_is_refused():
    with pytest.raises(DraftFailed, match=r"step 'a' failed: Error: a\.txt is not there"):
        findings({"a": step("read", path="a.txt")})
    assert (
        edges(findings({"a": step("read", path="a.txt")}, inputs={"a.txt": {"text": "Error: a log"}})) == {}
    )

"""Ranks, incomplete agents, and the report's first sentences."""

import json
import re
from itertools import permutations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from peakbench.report.headline import answer
from peakbench.report.leaderboard import leaderboards
from peakbench.report.studies import all_studies
from peakbench.report.table import number
from tests.report.runs import (
    AT_ONCE,
    IN_TURN,
    TRUE_PLAN,
    answered,
    careful,
    patchy,
    summary_of,
    values,
    write_pairs,
)
from tests.support import peakbench

REPLIES = st.lists(st.sampled_from([IN_TURN, IN_TURN, AT_ONCE, "no idea"]), min_size=12, max_size=12)


@pytest.fixture(scope="module")
def mixed(tmp_path_factory):
    return write_pairs(tmp_path_factory.mktemp("mixed"), roomy=(0, 1, 2))


@settings(max_examples=25, derandomize=True, deadline=None, database=None)
@given(agents=st.lists(st.tuples(REPLIES, st.sampled_from([12, 12, 12, 11, 2])), min_size=1, max_size=4))
def test_a_rank_never_contradicts_the_order_of_the_scores(mixed, tmp_path_factory, agents):
    def replier(replies, answers):
        return lambda number, _: replies[number] if number < answers else None

    named = {f"agent{index}": replier(*agent) for index, agent in enumerate(agents)}
    run = answered(mixed, tmp_path_factory.mktemp("ranks") / "run", named, ["rasc"])
    standings = summary_of(run).scheduling
    assert [one.rank is None for one in standings] == [one.scored < 12 for one in standings]
    places = [one.rank or 99 for one in standings]
    assert places == sorted(places) and places[0] == 1
    for one, other in permutations([one for one in standings if one.rank], 2):
        higher = one.score.mean > other.score.mean + 1e-9
        assert (one.rank < other.rank) == higher
        assert higher or other.label not in one.ahead_of


def test_an_agent_at_25_percent_is_not_first_however_few_the_cases(tmp_path):
    quarter = {"quarter": lambda number, _: AT_ONCE if number else IN_TURN}
    summary = summary_of(answered(write_pairs(tmp_path / "s", 4), tmp_path / "run", quarter, ["rasc"]))
    assert summary.find("quarter", "rasc").rank > summary.find("optimal", "policy").rank == 1


def test_an_incomplete_agent_is_unranked_set_apart_and_counted(pairs, tmp_path):
    agents = {"brief": lambda n, setting: careful(n, setting) if n < 2 else None, "patchy": patchy}
    run = answered(pairs, tmp_path / "run", agents, ["plan", "rasc"])
    data = json.loads(peakbench("report", run, "--json", status=1).stdout)
    for last in (data["scheduling"][-1], data["planning"][-1]):
        assert (last["agent"], last["rank"], last["complete"], last["ahead_of"]) == ("brief", None, False, [])
    assert data["answer"][0] == "patchy has 25% solved when told the capacity and each step's cost."
    assert "brief (rasc) has 2 of 12 and brief (plan) has 2 of 12. Most often, there is" in data["answer"][-1]
    summary = summary_of(run)
    for tables in (leaderboards(summary), leaderboards(summary, wide=True)):
        holding = {table.name: row for table in tables for row in table.rows if "brief (rasc)" in row}
        assert list(holding) == ["scheduling-unranked"]
        assert "2 of 12" in map(str, holding["scheduling-unranked"])
    marks = [mark for study in all_studies(summary) for chart in study.charts for mark in chart.marks]
    assert all("incomplete" in mark.label for mark in marks if "brief" in mark.label)


def test_an_incomplete_agent_never_heads_the_report_even_alone(pairs, tmp_path):
    run = answered(pairs, tmp_path / "run", {"brief": lambda n, _: IN_TURN if n < 2 else None}, ["rasc"])
    assert answer(summary_of(run))[0].startswith("None of the run's schedulers is ranked")


def test_an_agent_that_was_asked_fewer_cases_is_no_rival(pairs, tmp_path):
    whole = answered(pairs, tmp_path / "whole", {"patchy": patchy}, ["rasc"])
    part = answered(write_pairs(tmp_path / "s", 3), tmp_path / "part", {"careful": careful}, ["rasc"])
    summary = summary_of(part, whole)
    short = summary.find("careful", "rasc")
    assert (short.rank, short.unscored, str(short.coverage)) == (None, 0, "3 of 12")
    assert answer(summary)[0].startswith("patchy has 25% solved")


def test_the_first_lines_say_who_is_best_how_sure_that_is_and_what_the_baselines_are(pairs, tmp_path):
    agents = {"a": lambda *_: "no idea", "b": careful}
    summary = summary_of(answered(pairs, tmp_path / "run", agents, ["plan", "rasc"]))
    best, sureness, baselines, beside_rule, planning = answer(summary)
    assert best == "b is the best scheduler, with 100% solved when told the capacity and each step's cost."
    assert sureness == (
        "Over 12 workflows, the 95% interval is 74% to 100%, and a paired test finds b ahead of every other."
    )
    assert "0% for starting everything at once (asap), 100% for one step at a time (serial)" in baselines
    assert beside_rule == "A paired test cannot tell b from critical-path."
    assert planning.startswith("b is the best planner, with an edge F1 of 1.00.")
    row = values(all_studies(summary)[0].tables[0], "b (rasc)", "a (rasc)")
    assert (row["Finding"], row["Change in solved"], row["Cases"], row["Invalid"]) == ("ahead", 1, 12, 12)


def test_a_lead_of_one_case_names_no_winner(pairs, tmp_path):
    agents = {"a": lambda n, setting: careful(n, setting) if n else "no idea", "b": careful}
    summary = summary_of(answered(pairs, tmp_path / "run", agents, ["plan", "rasc"]))
    title, sureness, *_, planning = answer(summary)
    assert title.startswith("No clear best scheduler: b has") and planning.startswith("No clear best planner")
    assert "cannot tell b from a." in sureness and "cannot tell b from a." in planning
    row = values(all_studies(summary)[0].tables[0], "b (rasc)", "a (rasc)")
    assert row["Finding"] == "cannot be told apart"


@pytest.mark.slow
def test_an_edge_f1_with_one_mistake_does_not_read_as_perfect(tmp_path):
    agents = {"a": lambda number, _: TRUE_PLAN if number else {"needs": {"c": ["a"]}}}
    summary = summary_of(answered(write_pairs(tmp_path / "s", 100), tmp_path / "run", agents, ["plan"]))
    assert answer(summary)[0] == "a has an edge F1 of 0.997."


def test_headings_are_plain_while_the_keys_for_programs_stay(tmp_path):
    suite = write_pairs(tmp_path / "suite", 2)
    summary = summary_of(answered(suite, tmp_path / "run", {"a": careful}, capacity="cpu=1,memory_mb=99"))
    tables = [
        *leaderboards(summary, wide=True),
        *(table for study in all_studies(summary) for table in study.tables),
    ]
    assert {"memory_mb", "CVA", "GED"} <= {column for table in tables for column in table.columns}
    assert not re.findall("_mb|CVA|MRU|GED", " ".join(word for table in tables for word in table.headings))


@pytest.mark.parametrize(
    ("value", "style", "text"),
    [(0.998, ".0%", "99.8%"), (0.99999, ".0%", "99.9%"), (1, ".0%", "100%"), (-1e-5, "+.0%", "-0.1%")],
)
def test_only_all_reads_as_100_percent_and_only_none_as_0(value, style, text):
    assert number(value, style).text == text


@pytest.mark.parametrize(
    ("count", "said"),
    [
        (10, "needs 11 workflows at least to tell a from critical-path, whatever the gap"),
        (11, "finds a behind critical-path"),
    ],
)
def test_a_sample_too_small_for_any_lead_is_called_so(tmp_path, count, said):
    run = answered(write_pairs(tmp_path / "s", count), tmp_path / "run", {"a": lambda *_: AT_ONCE}, ["rasc"])
    assert answer(summary_of(run))[-1] == f"A paired test {said}."

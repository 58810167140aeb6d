import json

import pytest

from peakbench.core.errors import InputError
from peakbench.evaluation.results import Results
from peakbench.report.checks import Requirement, check_falls
from tests.report.runs import AT_ONCE, IN_TURN, answered, careful, patchy, write_pairs
from tests.support import json_lines, peakbench


@pytest.fixture(scope="module")
def results(studied):
    return Results.load([studied])


@pytest.mark.parametrize(
    ("rule", "statuses"),
    [
        ("headline>=0.8 setting=rasc", ["passed", "failed"]),
        (" Headline >= 25 %  setting=rasc", ["passed", "passed"]),
        ("headline>0.25 setting=rasc agent='patchy'", ["failed"]),
        ("edge-f1>=.75", ["passed", "passed"]),
        ("avoidable_cva<=0 agent=careful setting=history", ["passed"]),
        ("solved_uncontested>=0 agent=careful setting=rasc", ["failed"]),
        ("latency_s<9 setting=plan", ["failed"]),
    ],
)
def test_thresholds(results, rule, statuses):
    assert [check.status for check in Requirement.parse(rule).check(results)] == statuses


@pytest.mark.parametrize(
    ("rule", "message"),
    [
        ("headlin>=0.8", "did you mean 'headline'"),
        ("headline", "in quotes"),
        ("headline>=0,8", "expected a form"),
        ("headline>=nan", "expected a form"),
        ("headline>=80", "from 0 to 1"),
        ("headline>=0.8 machine=small", "only agent=NAME"),
        ("headline>=0.8 agent=a agent=b", "once each"),
        ("headline>=0.8 agent=carefull", "did you mean 'careful'"),
        ("headline>=0.8 setting=rask", "did you mean 'rasc'"),
    ],
)
def test_bad_rules(results, rule, message):
    with pytest.raises(InputError, match=message):
        Requirement.parse(rule).check(results)


def test_a_failure_exits_with_1_and_names_cases_beside_the_json(studied):
    done = peakbench("report", studied, "--rows", "--require", "headline>=0.8 setting=rasc", status=1)
    assert len(json_lines(done.stdout)) == 2 * 12 * 10
    assert "FAILED: headline >= 0.8 for patchy (rasc): it is 0.25" in done.stderr
    assert "w03 on given: 0" in done.stderr
    assert "w02" not in done.stderr
    assert "headline" in peakbench("report", studied, "--require", "hedline>=1", status=2).stderr


@pytest.mark.slow
def test_a_changed_python_scheduler_is_compared_with_its_earlier_self(pairs, tmp_path):
    for out, delays in (("before", "{'b': 1}"), ("after", "dict()")):
        (tmp_path / "mine.py").write_text(f"def schedule(question):\n    return {delays}  # {out}\n")
        options = ["--capacity", "cpu=1", "--setting", "rasc", "--out", out]
        peakbench("run", pairs, "--agent", "mine.py", *options, cwd=tmp_path)
    done = peakbench("report", "after", "--baseline", "before", "--json", status=1, cwd=tmp_path)
    (check,) = json.loads(done.stdout)["checks"]
    assert (check["status"], len(check["cases"])) == ("failed", 12)
    assert "w00 on given: 1, now 0" in done.stderr
    assert "PASSED" in peakbench("report", "before", "--baseline", "after", cwd=tmp_path).stdout


def falls(now, before):
    return [check.status for check in check_falls(Results.load([now]), Results.load([before]))]


def test_a_fall_within_chance_passes_and_a_sole_agent_may_be_renamed(pairs, tmp_path):
    before = answered(pairs, tmp_path / "before", {"old": careful}, ["plan", "rasc"])
    dip = answered(pairs, tmp_path / "dip", {"new": lambda n, _: IN_TURN if n else AT_ONCE}, ["full", "rasc"])
    assert falls(dip, before) == ["passed", "skipped"]
    assert (
        falls(answered(pairs, tmp_path / "fall", {"new": patchy}, ["plan", "rasc"]), before) == ["failed"] * 2
    )


def test_runs_that_cannot_be_compared_never_pass(pairs, tmp_path):
    before = answered(pairs, tmp_path / "before", {"one": careful}, ["rasc"])
    edited = write_pairs(tmp_path / "suite", task="Another task.")
    assert falls(answered(edited, tmp_path / "other", {"one": careful}, ["rasc"]), before) == ["failed"]
    with pytest.raises(InputError, match="in common"):
        falls(answered(pairs, tmp_path / "blind", {"one": careful}, ["blind"]), before)


def test_no_check_passes_on_part_of_the_cases(pairs, tmp_path):
    before = answered(pairs, tmp_path / "before", {"one": careful}, ["rasc"])
    now = answered(pairs, tmp_path / "now", {"one": lambda n, _: IN_TURN if n < 2 else None}, ["rasc"])
    (check,) = Requirement.parse("headline>=0.8").check(Results.load([now]))
    assert check.status == "failed" and "10 unscored" in check.finding
    assert falls(now, before) == ["failed"]

"""Checks for CI: a threshold on a metric, and a significant fall from an earlier run."""

import operator
import re
import shlex
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from peakbench.core.errors import InputError, suggestion
from peakbench.episodes.results import EpisodeResults
from peakbench.evaluation.results import Results
from peakbench.report.episodes.summary import episode_standings
from peakbench.report.metrics import EPISODES, PLANNING, SCHEDULING
from peakbench.report.standing import AnyStanding
from peakbench.report.summary import standings_of
from peakbench.statistics import ALPHA, DIGITS, Key, paired_test

_OPERATORS = {">=": operator.ge, "<=": operator.le, ">": operator.gt, "<": operator.lt}
_RULE = re.compile(
    r"\s*(?P<metric>[\w-]+)\s*(?P<sign>[<>]=?)\s*(?P<number>[-+]?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d{1,2})?)"
    r"(?P<percent>\s*%)?(?P<scope>\s.*)?",
    re.DOTALL | re.IGNORECASE,
)
_METRICS = PLANNING | SCHEDULING | EPISODES
MAX_LISTED_CASES = 10
AnyResults = Results | EpisodeResults


@dataclass(frozen=True)
class CheckResult:
    """The outcome of one check for one agent in one setting."""

    status: Literal["passed", "failed", "skipped"]
    finding: str
    cases: Sequence[str] = ()
    """Those behind a failure, worst first."""

    def lines(self) -> list[str]:
        named = [f"  {case}" for case in self.cases[:MAX_LISTED_CASES]]
        if more := len(self.cases) - len(named):
            named.append(f"  and {more:,} more; --json lists them all")
        return [f"{self.status.upper()}: {self.finding}", *named]


@dataclass(frozen=True)
class Requirement:
    """A rule of `--require`, such as `headline>=0.8 setting=rasc`."""

    metric: str
    sign: str
    threshold: float
    agent: str | None = None
    setting: str | None = None

    @classmethod
    def parse(cls, text: str) -> "Requirement":
        place = f"--require {text!r}"
        if not (match := _RULE.fullmatch(text)):
            raise InputError(f"{place}: expected a form such as 'headline>=0.8 setting=rasc', in quotes")
        metric = match["metric"].lower().replace("-", "_")
        if metric not in _METRICS:
            raise InputError(f"{place}: unknown metric {match['metric']!r}{suggestion(metric, _METRICS, 20)}")
        threshold = float(match["number"]) / (100 if match["percent"] else 1)
        if _METRICS[metric].share and not 0 <= threshold <= 1:
            raise InputError(f"{place}: {metric} lies from 0 to 1; write 80% as 0.8 or 80%")
        return cls(metric, match["sign"], threshold, **_scope(match["scope"] or "", place))

    def __str__(self) -> str:
        return f"{self.metric} {self.sign} {self.threshold:g}"

    def met_by(self, value: float) -> bool:
        return bool(_OPERATORS[self.sign](round(value, DIGITS), round(self.threshold, DIGITS)))

    def check(self, results: AnyResults) -> list[CheckResult]:
        """Check each agent that a run names, in each setting that has the metric."""
        standings = _standings(results)
        for what, wanted, known in (
            ("agent", self.agent, [name for one in standings for name in one.agent.names]),
            ("setting", self.setting, [one.setting for one in standings]),
        ):
            if wanted is not None and wanted not in known:
                hint = suggestion(wanted, dict.fromkeys(known))
                raise InputError(f"--require: these runs have no {what} {wanted!r}{hint}")
        checks = [
            self._check(one)
            for one in standings
            if self.metric in one.metrics
            and self.agent in (None, *one.agent.names)
            and self.setting in (None, one.setting)
        ]
        return checks or [CheckResult("failed", f"{self}: no agent was asked in a setting with this metric")]

    def _check(self, standing: AnyStanding) -> CheckResult:
        subject, found = f"{self} for {standing.label}", standing.mean(self.metric)
        if found is None:
            return CheckResult("failed", f"{subject}: no scored case has this metric")
        finding = f"{subject}: it is {found.mean:.6g}, over {_counts(standing, found.cases)}"
        if self.met_by(found.mean):
            return _passed_if_complete(standing, finding)
        short = [case for case in standing.series(self.metric).items() if not self.met_by(case[1])]
        short.sort(key=lambda case: -abs(case[1] - self.threshold))
        return CheckResult("failed", finding, [f"{_case_name(key)}: {value:.4g}" for key, value in short])


def check_falls(results: AnyResults, earlier: AnyResults) -> list[CheckResult]:
    """Check each agent for a significant fall from an earlier run.

    Agents are matched by name, not by source, since a change of source is what is being tested.
    """
    now, before = _standings(results), _standings(earlier)
    own = [
        list({id(one.agent): one.agent for one in side if not one.is_baseline}.values())
        for side in (now, before)
    ]
    renamed = {own[0][0].record.name: own[1][0].record.name} if len(own[0]) == len(own[1]) == 1 else {}
    by_name = {(one.agent.record.name, one.setting): one for one in before}
    names = {one: renamed.get(one.agent.record.name, one.agent.record.name) for one in now}
    pairs = [(one, by_name.get((names[one], one.setting))) for one in now]
    matched = [(one, was) for one, was in pairs if was]
    tested = sum(not one.is_baseline for one, _ in matched)
    if not matched or (own[0] and not tested):
        raise InputError("--baseline: the two runs have no agent and setting in common")
    return [
        *(_fall(one, was, ALPHA / max(tested, 1)) for one, was in matched),
        *(CheckResult("skipped", f"{one.label} is not in the earlier run") for one, was in pairs if not was),
    ]


def _standings(results: AnyResults) -> Sequence[AnyStanding]:
    if isinstance(results, EpisodeResults):
        return episode_standings(results, results.agents)
    return standings_of(results, results.agents)


def _fall(now: AnyStanding, before: AnyStanding, alpha: float) -> CheckResult:
    new, old, subject = now.scores, before.scores, f"{now.main_metric} of {now.label}"
    if not (shared := now.shared_cases(before)):
        return CheckResult("failed", f"{subject} cannot be compared: no scored case is the same in both runs")
    worse = [key for key in new if key in old and new[key] < old[key]]
    worse.sort(key=lambda key: new[key] - old[key])
    lead, p_value = paired_test(new, old)
    finding = (
        f"{subject} changed by {now.change(before, now.main_metric)}, p = {p_value:.2g}, "
        f"over {_counts(now, shared)}; {len(worse):,} got worse"
    )
    if lead >= 0 or p_value >= alpha:
        return _passed_if_complete(now, finding)
    cases = [f"{_case_name(key)}: {old[key]:.4g}, now {new[key]:.4g}" for key in worse]
    return CheckResult("failed", finding, cases)


def _passed_if_complete(standing: AnyStanding, finding: str) -> CheckResult:
    if standing.unscored:
        return CheckResult("failed", f"{finding}; a check cannot pass while cases are unscored")
    return CheckResult("passed", finding)


def _scope(text: str, place: str) -> dict[str, str]:
    try:
        parts = [word.partition("=") for word in shlex.split(text)]
    except ValueError as error:
        raise InputError(f"{place}: {error}") from None
    scope = {name: value for name, _, value in parts if value and name in ("agent", "setting")}
    if len(scope) < len(parts):
        raise InputError(f"{place}: only agent=NAME and setting=NAME may follow the threshold, once each")
    return scope


def _counts(standing: AnyStanding, cases: int) -> str:
    return f"{cases:,} cases ({standing.invalid:,} invalid, {standing.unscored:,} unscored)"


def _case_name(key: Key) -> str:
    """Name a case. A scheduling case's key holds its workflow's fingerprint, its machine and its capacity."""
    return f"{key.workflow} on {key.case[1]}" if isinstance(key.case, tuple) else key.workflow

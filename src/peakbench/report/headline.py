"""The report's first words. They name a winner only where the paired test finds one."""

from collections.abc import Sequence

from peakbench.evaluation.settings import POLICY
from peakbench.report.summary import Standing, Summary
from peakbench.report.table import mean
from peakbench.scheduling.policies import OPTIMAL

_MOST_NAMED = 3


def answer(summary: Summary) -> list[str]:
    sentences = [_scheduling(summary), _planning(summary)]
    return list(filter(None, sentences)) or ["No case has been scored yet."]


def _scheduling(summary: Summary) -> str:
    field = _field(summary.scheduling)
    if not field:
        return ""
    leaders, rule = _leaders(field), summary.find("critical-path", POLICY)
    names, baselines = _names(leaders), field[0].is_baseline
    where = "" if field[0].setting == POLICY else f" in {field[0].setting}"
    solved = f"{_range(leaders)} solved"
    if rule and not baselines:
        solved += f"; the critical-path rule has {_range([rule])}"
    if len(field) == 1:
        return f"{names} has a scheduling score{where} of {solved}."
    if len(leaders) == 1:
        return f"{names} {'is the best rule' if baselines else 'schedules best'}{where}, with {solved}."
    kind = "rule" if baselines else "scheduler"
    return f"No clear best {kind}{where}: {names} cannot be told apart, at {solved}."


def _planning(summary: Summary) -> str:
    field = _field(summary.planning)
    if not field:
        return ""
    leaders = _leaders(field)
    if len(leaders) == 1:
        best = " best" if len(field) > 1 else ""
        return f"{_names(leaders)} plans{best}, with an edge F1 of {_range(leaders)}."
    return (
        f"No clear best planner: {_names(leaders)} cannot be told apart, at an edge F1 of {_range(leaders)}."
    )


def _field(standings: Sequence[Standing]) -> list[Standing]:
    """Those who compete, best first: the user's own agents if any, and all in one setting."""
    named = [one for one in standings if one.rank and not one.agent.reference]
    own = [one for one in named if not one.is_baseline]
    field = own or [one for one in named if one.agent.name != OPTIMAL] or named
    settings = [one.setting for one in field]
    setting = max(settings, key=lambda name: (settings.count(name), name == "rasc"), default=None)
    return [one for one in field if one.setting == setting]


def _leaders(field: Sequence[Standing]) -> list[Standing]:
    """One that is clearly ahead of all the others, or else the first and those it is not ahead of."""
    for one in field:
        if all(other is one or other.label in one.ahead_of for other in field):
            return [one]
    return [one for one in field if one.label not in field[0].ahead_of]


def _names(standings: Sequence[Standing]) -> str:
    names = [one.agent.name for one in standings]
    if len(names) > _MOST_NAMED + 1:
        names[_MOST_NAMED:] = [f"{len(names) - _MOST_NAMED} others"]
    return " and ".join(filter(None, [", ".join(names[:-1]), names[-1]]))


def _range(standings: Sequence[Standing]) -> str:
    figures = [mean(one.mean(one.main_metric), one.metrics[one.main_metric].style) for one in standings]
    return " to ".join(dict.fromkeys([figures[-1].text, figures[0].text]))

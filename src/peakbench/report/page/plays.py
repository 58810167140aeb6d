"""The data from which scripts/8-plays.js lists the plays of episodes, and draws each beside informed's."""

from typing import Any

from peakbench.episodes.episode import Episode
from peakbench.episodes.policies import INFORMED
from peakbench.episodes.record import Play
from peakbench.report.episodes.explanation import explain_play, severity
from peakbench.report.episodes.summary import EpisodeSummary


def play_data(summary: EpisodeSummary) -> dict[str, Any]:
    """Describes each episode once, and then every play: the user's own first, and the worst first."""
    rows = [
        (standing, row)
        for standing in summary.standings
        for row in standing.rows
        if standing.agent.name != INFORMED or summary.results.real
    ]
    rows.sort(key=lambda one: (not one[0].is_baseline, severity(one[1])), reverse=True)
    episodes = {
        fingerprint: {
            "id": case.episode.id,
            "family": case.episode.family,
            "origin": _origin(case.episode),
            "limit": case.episode.limits.limits.get("memory_mb"),
            "calls": [f"{call.id} {call.cost.tool}".strip() for call in case.episode.calls.values()],
            "informed": case.informed and _timeline(case.episode, case.informed),
        }
        for fingerprint, case in {row.case.fingerprint: row.case for _, row in rows}.items()
    }
    plays = [
        {
            "agent": row.agent,
            "episode": row.case.fingerprint,
            "result": "unscored" if not (row.play and row.score) else row.play.ending,
            **{name: getattr(row.score, name, None) for name in ("score", "cost_s", "failures")},
            "sentences": list(explain_play(row)),
            "timeline": row.play and _timeline(row.episode, row.play),
        }
        for _, row in rows
    ]
    return {"real": summary.results.real, "episodes": episodes, "plays": plays}


def _origin(episode: Episode) -> str:
    scaled = "Each tool's figures are scaled by a factor from 1/2 to 2." if episode.scaled else ""
    return f"{episode.origin} {scaled}".strip()


def _timeline(episode: Episode, play: Play) -> dict[str, Any]:
    """Times are milliseconds, and a call is its place in the episode."""
    places = {call: place for place, call in enumerate(episode.calls)}
    attempts = [
        [places[one.call], *one[1:5], *([one.outcome] * (one.outcome != "ok"))] for one in play.attempts
    ]
    return {"end": play.end_ms, "attempts": attempts, "stops": play.stops, "memory": play.memory}

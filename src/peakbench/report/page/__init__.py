"""The report as one offline HTML file.

Tables and charts are written here. Cases and timelines are too many for that: scripts draw them from JSON.
To add a view, return a `View` for it from `render`. Every script and style in this package is included.
"""

import base64
import hashlib
import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from importlib.metadata import version
from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from peakbench.compare.comparison import Comparison
from peakbench.core.storage import fingerprint
from peakbench.report import record_summary
from peakbench.report.comparison_summary import caveats, sentences
from peakbench.report.comparison_tables import comparison_charts, comparison_tables
from peakbench.report.drawing import svg
from peakbench.report.episodes.summary import EpisodeSummary
from peakbench.report.episodes.tables import episode_charts, episode_tables
from peakbench.report.headline import answer
from peakbench.report.leaderboard import failure_reasons, leaderboards, overview_charts
from peakbench.report.page.cases import case_data
from peakbench.report.page.plays import play_data
from peakbench.report.page.records import conversation_data, overall_timeline
from peakbench.report.page.timelines import timeline_data
from peakbench.report.page.trials import trial_data
from peakbench.report.record_tables import record_tables
from peakbench.report.studies.study import Study
from peakbench.report.summary import Summary
from peakbench.report.trace_summary import TraceSummary, split_imported
from peakbench.report.trace_tables import calls_table, traces_table
from peakbench.traces import IMPORTED_SOURCES
from peakbench.workflow.wording import counted, limits, listed

MAX_CALLS_LISTED = 200
MAX_TOOLS_LISTED = 25


@dataclass(frozen=True)
class View:
    """A tab of the page. Its template gets `context` as `shown`, and its script gets `data` from `dataOf`."""

    name: str
    template: str
    context: Mapping[str, object] = field(default_factory=dict)
    data: object = None


def render(
    summary: Summary | None,
    studies: Sequence[Study],
    traces: Sequence[TraceSummary] = (),
    comparison: Comparison | None = None,
    episodes: EpisodeSummary | None = None,
) -> str:
    """Write the page. It has views only for what is given."""
    records, traces = split_imported(traces)
    views = [
        *(_run_views(summary, studies) if summary else []),
        *(_episode_views(episodes) if episodes else []),
        *(_comparison_views(comparison) if comparison else []),
        *([_traces_view(traces)] if traces else []),
        *(_record_views(records) if records else []),
        *([View("method", "method.html", {"runs": summary.results.runs})] if summary else []),
    ]
    templates = Environment(
        loader=PackageLoader(__name__),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters |= {"script_json": _script_json, "svg": svg, "limits": limits}
    script = _joined("scripts/*.js")
    return templates.get_template("page.html").render(
        views=views,
        suites=_suites(summary) if summary else "",
        version=version("peakbench"),
        style=Markup(_joined("styles/*.css")),
        script=Markup(script),
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )


def _run_views(summary: Summary, studies: Sequence[Study]) -> list[View]:
    counts = {
        "agent": len(summary.results.agents),
        "workflow": len({workflow for run in summary.results.runs for workflow in run.manifest.workflows}),
        "machine": len({row.case.machine for row in summary.cases}),
        "case": len(summary.cases),
    }
    overview = {
        "facts": [f"Suite {_suites(summary)}", *(counted(n, noun) for noun, n in counts.items() if n)],
        "answer": answer(summary),
        "charts": overview_charts(summary),
        "tables": leaderboards(summary, wide=True),
        "caveats": failure_reasons(summary),
    }
    return [
        View("overview", "results.html", overview),
        View("studies", "studies.html", {"studies": studies}),
        View("cases", "list.html", data=case_data(summary)),
    ]


def _episode_views(summary: EpisodeSummary) -> list[View]:
    overview = {
        "facts": [counted(len(summary.episodes), "episode"), counted(len(summary.standings), "agent")],
        "answer": summary.answer(),
        "charts": episode_charts(summary),
        "tables": episode_tables(summary),
        "caveats": list(summary.caveats()),
    }
    return [View("episodes", "results.html", overview), View("plays", "list.html", data=play_data(summary))]


def _comparison_views(comparison: Comparison) -> list[View]:
    outcomes = sum(len(pair.outcomes) for pair in comparison.pairs)
    pairs = {
        "facts": [
            f"{counted(len(comparison.pairs), 'pair')} of model and harness",
            counted(outcomes, "trial"),
        ],
        "answer": sentences(comparison),
        "charts": comparison_charts(comparison),
        "tables": comparison_tables(comparison),
        "caveats": caveats(comparison),
    }
    trials = trial_data(comparison.live_runs)
    return [
        View("pairs", "results.html", pairs),
        *([View("trials", "list.html", data=trials)] if trials else []),
    ]


def _traces_view(traces: Sequence[TraceSummary]) -> View:
    """Make the view of traces. A link names one by its file and start, so that it survives a rebuild."""
    named = {f"{one.name}-{fingerprint(one.trace.began)[:6]}": one for one in traces}
    entries = [
        (name, one, calls_table(one, MAX_CALLS_LISTED, f"calls-{name}")) for name, one in named.items()
    ]
    timelines = list(map(timeline_data, named.values()))
    return View("traces", "traces.html", {"table": traces_table(traces), "traces": entries}, timelines)


def _record_views(records: Sequence[TraceSummary]) -> list[View]:
    activity = record_summary.overall(records)
    sources = sorted({IMPORTED_SOURCES[one.trace.source] for one in records})
    shown = {
        "facts": [f"Recorded by {listed(sources)}", f"from {min(one.began for one in records)}"],
        "answer": record_summary.sentences(activity),
        "tables": record_tables(activity, MAX_TOOLS_LISTED),
        "caveats": list(record_summary.caveats(activity)),
    }
    return [
        View("records", "records.html", shown, overall_timeline(activity)),
        View("conversations", "list.html", data=conversation_data(records)),
    ]


def _suites(summary: Summary) -> str:
    return ", ".join(dict.fromkeys(run.manifest.suite for run in summary.results.runs))


def _joined(pattern: str) -> str:
    return "\n".join(file.read_text(encoding="utf-8") for file in sorted(Path(__file__).parent.glob(pattern)))


def _script_json(value: object) -> Markup:
    """Write JSON with no `<` in it, so that no text can close its element or open a comment."""
    return Markup(json.dumps(value, ensure_ascii=False, separators=(",", ":")).replace("<", "\\u003c"))

"""The report as one offline HTML file.

Tables are written here. Charts and cases are drawn by the browser from JSON, which keeps the file small.
To add a section, return a `View` for it from `views`; every script and style in this package is included.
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
from peakbench.report.comparison_summary import caveats, sentences
from peakbench.report.comparison_tables import comparison_charts, comparison_tables
from peakbench.report.headline import answer
from peakbench.report.leaderboard import every_board, troubles
from peakbench.report.overview import overview_charts
from peakbench.report.page.cases import case_data
from peakbench.report.page.trials import trial_data
from peakbench.report.studies.study import Study
from peakbench.report.summary import Summary
from peakbench.report.trace_drawing import drawing_data, page_context
from peakbench.report.trace_summary import TraceSummary

_HERE = Path(__file__).parent


@dataclass(frozen=True)
class View:
    """A tab of the page, written by templates/NAME.html."""

    name: str
    title: str
    context: Mapping[str, object] = field(default_factory=dict)
    data: object = None
    """What its script gets from `dataOf(NAME)`."""


def views(summary: Summary, studies: Sequence[Study]) -> list[View]:
    overview = {
        "answer": answer(summary),
        "facts": _facts(summary),
        "troubles": troubles(summary),
        "charts": overview_charts(summary),
        "tables": every_board(summary),
    }
    return [
        View("overview", "Overview", overview),
        View("studies", "Studies", {"studies": studies}),
        View("cases", "Cases", data=case_data(summary)),
        View("method", "Method", {"runs": summary.results.runs}),
    ]


def comparison_views(comparison: Comparison) -> list[View]:
    pairs = {
        "pairs": len(comparison.pairs),
        "trials": sum(len(pair.outcomes) for pair in comparison.pairs),
        "answer": sentences(comparison),
        "caveats": caveats(comparison),
        "charts": comparison_charts(comparison),
        "tables": comparison_tables(comparison),
    }
    trials = trial_data(comparison.live_runs)
    return [View("pairs", "Pairs", pairs), *([View("trials", "Trials", data=trials)] if trials else [])]


def render(
    summary: Summary | None,
    studies: Sequence[Study],
    traces: Sequence[TraceSummary] = (),
    comparison: Comparison | None = None,
) -> str:
    """With no summary, the page holds only the comparison and the traces."""
    shown = views(summary, studies) if summary else []
    measured = comparison_views(comparison) if comparison else []
    if traces:
        measured.append(View("traces", "Traces", page_context(traces), list(map(drawing_data, traces))))
    shown[-1:-1] = measured  # The method stays last.
    suites = [run.manifest.suite for run in summary.results.runs] if summary else [shown[0].name]
    templates = Environment(
        loader=PackageLoader(__name__),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters["script_json"] = _script_json
    script = _joined("scripts")
    return templates.get_template("page.html").render(
        views=shown,
        suites=", ".join(dict.fromkeys(suites)),
        version=version("peakbench"),
        style=Markup(_joined("styles")),
        script=Markup(script),
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )


def _facts(summary: Summary) -> list[tuple[int, str]]:
    results = summary.results
    counts = [
        (len(results.agents), "agent"),
        (len({workflow.id for run in results.runs for workflow in run.exam.workflows}), "workflow"),
        (len({row.case.machine for row in summary.cases}), "machine"),
        (len(summary.cases), "case"),
    ]
    return [(count, noun if count == 1 else f"{noun}s") for count, noun in counts if count]


def _joined(folder: str) -> str:
    files = sorted(file for file in (_HERE / folder).iterdir() if file.suffix in (".js", ".css"))
    return "\n".join(file.read_text(encoding="utf-8") for file in files)


def _script_json(value: object) -> Markup:
    """With no `<` in it, no text can close its element or open a comment."""
    return Markup(json.dumps(value, ensure_ascii=False, separators=(",", ":")).replace("<", "\\u003c"))

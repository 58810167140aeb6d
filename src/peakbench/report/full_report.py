"""A whole report on runs, live trials and traces, in each of its forms: terminal, JSON, page and files."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from peakbench.compare.comparison import Comparison
from peakbench.core.storage import write_atomically
from peakbench.report.checks import CheckResult
from peakbench.report.comparison_summary import show_comparison
from peakbench.report.episodes.summary import EpisodeSummary
from peakbench.report.episodes.tables import episode_charts, episode_tables, show_episodes
from peakbench.report.headline import answer
from peakbench.report.leaderboard import failure_reasons, failure_tables, leaderboards, overview_charts
from peakbench.report.record_summary import overall_data, record_data
from peakbench.report.studies import all_studies
from peakbench.report.studies.study import Study
from peakbench.report.summary import Summary
from peakbench.report.terminal import say, say_lines, show
from peakbench.report.trace_summary import TraceSummary, split_imported
from peakbench.report.trace_tables import show_traces


@dataclass(frozen=True)
class FullReport:
    """A report on runs, on pairs of a model and a harness, on traces and on episodes. Any may be absent."""

    summary: Summary | None = None
    comparison: Comparison | None = None
    traces: Sequence[TraceSummary] = ()
    episodes: EpisodeSummary | None = None

    @cached_property
    def studies(self) -> list[Study]:
        return all_studies(self.summary) if self.summary else []

    def show(self, brief: bool, studies: bool) -> None:
        """Print the report. A `brief` one has the sentences and no tables."""
        if summary := self.summary:
            say_lines([*answer(summary), ""], "bold")
            for table in () if brief else [*leaderboards(summary), *failure_tables(summary)]:
                show(table)
            for study in self.studies if studies else ():
                _show_study(study)
            say_lines(failure_reasons(summary))
        if self.episodes:
            show_episodes(self.episodes, whole=True, brief=brief)
        if self.comparison:
            show_comparison(self.comparison, brief)
        if self.traces:
            show_traces(self.traces, brief)

    def to_data(self, checks: Sequence[CheckResult]) -> dict[str, Any]:
        data = self.episodes.to_data() | {"checks": list(map(asdict, checks))} if self.episodes else {}
        if self.summary:
            data |= self.summary.to_data()
            data["answer"] = answer(self.summary)
            data["studies"] = {study.name: study.to_data() for study in self.studies}
            data["checks"] = list(map(asdict, checks))
        pairs = self.comparison.to_data() if self.comparison else []
        if records := split_imported(self.traces)[0]:
            data["records"] = overall_data(records)
        traces = [record_data(one) if one.trace.imported else one.to_data() for one in self.traces]
        return data | {"traces": traces, "pairs": pairs}

    def write_page(self, file: Path) -> None:
        from peakbench.report.page import render  # Jinja is slow to import.

        write_atomically(
            file, render(self.summary, self.studies, self.traces, self.comparison, self.episodes)
        )

    def export(self, folder: Path) -> None:
        """Write the tables, charts and cases of the runs."""
        from peakbench.report.export import export_cases, export_figures, export_plays

        if summary := self.summary:
            tables = leaderboards(summary, wide=True) + [
                one for study in self.studies for one in study.tables
            ]
            charts = [*overview_charts(summary), *(chart for study in self.studies for chart in study.charts)]
            export_figures(folder, tables, charts)
            export_cases(folder, summary.results)
        if self.episodes:
            export_figures(folder, episode_tables(self.episodes), episode_charts(self.episodes))
            export_plays(folder, self.episodes.results)


def _show_study(study: Study) -> None:
    if study.missing:
        say(study.title, "bold")
        say(f"No data. {study.missing.reason}", "dim")
        say_lines([*(f"  {command}" for command in study.missing.commands), ""])
    for index, table in enumerate(study.tables):
        show(table if index else replace(table, notes=[study.question, *table.notes]))

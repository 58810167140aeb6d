"""Questions that are answered from stored runs, with no model call."""

from peakbench.report.studies import breakdowns, information, pairs, practice
from peakbench.report.studies.study import Study
from peakbench.report.summary import Summary

_STUDIES = (
    pairs.paired_differences,
    breakdowns.both_dimensions,
    breakdowns.classical_policies,
    information.rasc_effect,
    information.input_ablation,
    information.noise,
    breakdowns.planning_and_scheduling,
    breakdowns.overflow,
    breakdowns.tiers,
    practice.history,
    practice.samples,
    practice.thinking,
)


def all_studies(summary: Summary) -> list[Study]:
    return [study(summary) for study in _STUDIES]

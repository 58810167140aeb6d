"""Counts that describe a suite, for `peakbench suite`."""

from collections import Counter
from collections.abc import Iterable, Mapping
from typing import Any

from peakbench.core.grouping import grouped
from peakbench.report.table import Cell, Table, number
from peakbench.scoring.machines import Case, cases_of, derive_machines
from peakbench.workflow.graph import reduced_edges
from peakbench.workflow.suite import Suite
from peakbench.workflow.wording import resource_name


def describe_suite(suite: Suite) -> dict[str, Any]:
    """Count what a suite holds. This is the JSON that `peakbench suite` prints."""
    workflows = suite.workflows
    steps = [step for workflow in workflows for step in workflow.steps.values()]
    toolsets = {
        frozenset((step.server, step.tool) for step in workflow.steps.values() if step.tool)
        for workflow in workflows
    }
    machines = derive_machines(workflows)
    every_case = (case for workflow in workflows for case in cases_of(workflow, machines))
    cases = grouped(every_case, lambda case: case.machine)
    return {
        "name": suite.name,
        "description": suite.about.description,
        "provenance": suite.about.provenance,
        "workflows": len(workflows),
        "timed_workflows": sum(workflow.timed for workflow in workflows),
        "workflows_with_quotas": sum(bool(workflow.quotas) for workflow in workflows),
        "steps": len(steps),
        "edges": sum(len(reduced_edges(workflow.needs)) for workflow in workflows),
        "tools": len(frozenset().union(*toolsets)),
        "tool_combinations": len(toolsets - {frozenset()}),
        "servers": _counted(step.server for step in steps),
        "tiers": _counted(workflow.tier for workflow in workflows),
        "categories": _counted(workflow.category for workflow in workflows),
        "tags": _counted(tag for step in steps for tag in step.tags),
        "machines": {name: dict(capacity.limits) for name, capacity in machines.items()},
        "cases": {name: _contention(own) for name, own in cases.items()},
    }


def suite_lines(about: Mapping[str, Any]) -> list[str]:
    """Put the counts of `describe_suite` into lines of text."""
    totals = (
        "{name}: workflows {workflows:,}, steps {steps:,}, edges {edges:,}",
        "Workflows with durations: {timed_workflows:,}; with quotas: {workflows_with_quotas:,}",
        "Tools: {tools:,}; different combinations of them: {tool_combinations:,}",
    )
    first, *lines = (line.format_map(about) for line in totals)
    for key in filter(about.get, ("tiers", "categories", "tags", "servers")):
        title = {"tags": "Steps by tag", "servers": "Steps by server"}.get(key, key.title())
        lines.append(f"{title}: " + ", ".join(f"{name} {count:,}" for name, count in about[key].items()))
    return list(filter(None, [first, about["description"], *lines]))


def machine_table(about: Mapping[str, Any]) -> Table:
    resources = list(
        dict.fromkeys(name for own in about["cases"].values() for name in own["contested_by_resource"])
    )
    rows: list[list[Cell]] = [
        [
            machine,
            *(number(about["machines"].get(machine, {}).get(name), ",g") for name in ("cpu", "memory_mb")),
            number(own["cases"]),
            number(own["contested"] / own["cases"], ".0%"),
            *(number(own["contested_by_resource"].get(name, 0) / own["cases"], ".0%") for name in resources),
        ]
        for machine, own in about["cases"].items()
    ]
    headings = {f"on {name}": f"on {resource_name(name)}" for name in resources}
    columns = ["Machine", "Cores", "Memory MB", "Cases", "Contested", *headings]
    notes = ["Contested: starting everything at once causes overload that could be avoided."]
    return Table("machines", "Machines", columns, rows, notes, headings)


def _contention(cases: list[Case]) -> dict[str, Any]:
    return {
        "cases": len(cases),
        "contested": sum(case.contested for case in cases),
        "contested_by_resource": _counted(name for case in cases for name in case.contested_resources),
    }


def _counted(names: Iterable[str | None]) -> dict[str, int]:
    return dict(Counter(filter(None, names)).most_common())

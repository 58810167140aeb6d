"""Counts that describe a suite, for `peakbench suite`."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from statistics import fmean, median
from typing import Any

from peakbench.core.grouping import grouped
from peakbench.report.cost_curves import sized_inputs
from peakbench.report.table import Cell, Table, number
from peakbench.scoring.machines import Case, cases_of, derive_machines
from peakbench.workflow.graph import depths, reduced_edges, topological_order
from peakbench.workflow.model import Workflow
from peakbench.workflow.profiles import CURVES_FILE, read_profiles
from peakbench.workflow.suite import SHIPPED_SUITES, Suite, load_suite, suite_named
from peakbench.workflow.wording import resource_name

_DETAILS = {
    "seconds": "Mean latency: {asap:.2f} s under asap, {serial:.2f} s one at a time; "
    "the median call {call:.3g} s",
    "origins": "Pinned servers: {servers:,}, of which third-party {third_party:,}; "
    "these supply {third_party_memory_heavy:,} of the {memory_heavy:,} memory-heavy steps",
    "with_the_first_suite": "Together with the first suite: servers {servers:,}, third-party {third_party:,}",
    "built": "Recovered on small inputs: {recovered_on_small_inputs:,}; passed a parallel run on full ones: "
    "{parallel_run_passed:,}; samples {samples:,}, of which disturbed {disturbed:,}",
    "curves": "Curves of cost against size: tools {tools:,}, at five sizes or more {at_five_sizes:,}; "
    "samples {samples:,}, of which disturbed {disturbed:,}",
}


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
        "widths": dict(sorted(Counter(map(_width, workflows)).items())),
        "seconds": _seconds([workflow for workflow in workflows if workflow.timed]),
        "origins": _origins(workflows),
        "with_the_first_suite": _with_the_first_suite(suite),
        "built": _how_built(workflows),
        "curves": _curves(suite),
    }


def suite_lines(about: Mapping[str, Any]) -> list[str]:
    """Put the counts of `describe_suite` into lines of text."""
    totals = (
        "{name}: workflows {workflows:,}, steps {steps:,}, edges {edges:,}",
        "Workflows with durations: {timed_workflows:,}; with quotas: {workflows_with_quotas:,}",
        "Tools: {tools:,}; different combinations of them: {tool_combinations:,}",
    )
    first, *lines = (line.format_map(about) for line in totals)
    widths = ", ".join(f"{width} wide {count:,}" for width, count in about["widths"].items())
    wide = sum(count for width, count in about["widths"].items() if width >= 3)
    lines.append(f"Workflows by width: {widths}; three or more wide {wide / about['workflows']:.0%}")
    lines += [line.format_map(about[key]) for key, line in _DETAILS.items() if about[key]]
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


def _width(workflow: Workflow) -> int:
    return max(Counter(depths(workflow.needs).values()).values())


def _seconds(timed: Sequence[Workflow]) -> dict[str, float] | None:
    if not timed:
        return None
    calls = [step.duration_s or 0 for workflow in timed for step in workflow.steps.values()]
    return {
        "asap": fmean(map(_longest_path_s, timed)),
        "serial": sum(calls) / len(timed),
        "call": median(calls),
    }


def _longest_path_s(workflow: Workflow) -> float:
    ends: dict[str, float] = {}
    for name in topological_order(workflow.needs):
        step = workflow.steps[name]
        ends[name] = max((ends[before] for before in step.needs), default=0) + (step.duration_s or 0)
    return max(ends.values())


def _origins(workflows: Sequence[Workflow]) -> dict[str, int] | None:
    """Counts the catalogue's servers, whose packages the provenance names. Ours are in `peakbench`."""
    packages = {
        name: pin for one in workflows if one.provenance for name, pin in one.provenance.servers.items()
    }
    theirs = {name for name, pin in packages.items() if not pin.startswith("peakbench")}
    heavy = [step.server for one in workflows for step in one.steps.values() if "memory-heavy" in step.tags]
    counts = {"servers": len(packages), "third_party": len(theirs), "memory_heavy": len(heavy)}
    return counts | {"third_party_memory_heavy": sum(name in theirs for name in heavy)} if packages else None


def _with_the_first_suite(suite: Suite) -> dict[str, int] | None:
    is_heavy = suite.path and suite_named(suite.path).resolve() == SHIPPED_SUITES["heavy"].resolve()
    return _origins([*suite.workflows, *load_suite().workflows]) if is_heavy else None


def _how_built(workflows: Sequence[Workflow]) -> dict[str, int] | None:
    facts = ("recovered_on_small_inputs", "parallel_run_passed")
    counts = {fact: sum(getattr(one.provenance, fact, False) for one in workflows) for fact in facts}
    marks = [sample.disturbed for one in workflows for step in one.steps.values() for sample in step.samples]
    return counts | {"samples": len(marks), "disturbed": sum(marks)} if any(counts.values()) else None


def _curves(suite: Suite) -> dict[str, int] | None:
    if not (suite.path and (path := suite_named(suite.path) / CURVES_FILE).is_file()):
        return None
    tools = sized_inputs(read_profiles(path)).values()
    marks = [sample.disturbed for inputs in tools for one in inputs for sample in (*one.cold, *one.warm)]
    at_five = sum(len({one.size for one in inputs}) >= 5 for inputs in tools)
    return {"tools": len(tools), "at_five_sizes": at_five, "samples": len(marks), "disturbed": sum(marks)}


def _contention(cases: list[Case]) -> dict[str, Any]:
    return {
        "cases": len(cases),
        "contested": sum(case.contested for case in cases),
        "contested_by_resource": _counted(name for case in cases for name in case.contested_resources),
    }


def _counted(names: Iterable[str | None]) -> dict[str, int]:
    return dict(Counter(filter(None, names)).most_common())

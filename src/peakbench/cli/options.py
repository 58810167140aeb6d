"""Arguments and options that several commands share."""

import gc
import math
import os
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from peakbench.cli import output
from peakbench.core.errors import InputError

if TYPE_CHECKING:
    from peakbench.evaluation.prompt_set import PromptSet
    from peakbench.models.spec import ModelSpec
    from peakbench.scoring.machines import Case
    from peakbench.workflow.capacity import Capacity
    from peakbench.workflow.model import Workflow


def finite(value: float | None) -> float | None:
    if value is not None and not math.isfinite(value):
        raise typer.BadParameter("expected a finite number")
    return value


SuitePath = Annotated[
    Path | None,
    typer.Argument(
        metavar="SUITE", help="A folder of workflows, one file, or heavy. Default: the first shipped suite."
    ),
]
WorkflowPath = Annotated[
    str, typer.Argument(metavar="WORKFLOW", help="A workflow's file, or the id of a shipped one.")
]
Settings = Annotated[
    list[str] | None,
    typer.Option(
        "--setting",
        metavar="NAME",
        help="plan, blind, durations, cpu-memory, full, rasc or history; repeatable. "
        "Default: plan, blind and rasc.",
    ),
]
Noise = Annotated[
    list[str] | None,
    typer.Option(metavar="SHARE", help="Blur each figure shown by up to this much, such as 25%; repeatable."),
]
Studies = Annotated[bool, typer.Option("--studies", help="Ask every setting that the report's studies need.")]
CapacityText = Annotated[
    list[str] | None,
    typer.Option("--capacity", metavar="LIMITS", help="One machine, such as cpu=2,memory_mb=4000,api=5/10s."),
]
Limit = Annotated[int | None, typer.Option(min=1, metavar="N", help="Only the first N workflows.")]
Sample = Annotated[int | None, typer.Option(min=1, metavar="N", help="Only a seeded sample of N workflows.")]
Seed = Annotated[int, typer.Option(metavar="N", help="Seeds the order of steps, the noise and the sample.")]
TimeLimit = Annotated[
    float | None,
    typer.Option(
        min=0,
        metavar="SECONDS",
        callback=finite,
        help="Bound each search for an optimum; 0 means no search. Default: a fixed amount of work, "
        "so that scores do not depend on the machine.",
    ),
]
RayAddress = Annotated[
    str | None,
    typer.Option("--ray", metavar="ADDRESS", help="Run on this Ray cluster, such as 10.0.0.5:6379 or auto."),
]
ServersFile = Annotated[
    Path | None, typer.Option(metavar="CONFIG", help="Your MCP client's file. Default: the catalogue.")
]
BaseUrl = Annotated[str | None, typer.Option(metavar="URL", help="Any Chat Completions server.")]
ModelOptions = Annotated[
    list[str] | None,
    typer.Option(metavar="NAME=VALUE", help="Sent to the model, such as temperature=0 or thinking=high."),
]
Models = Annotated[
    list[str] | None,
    typer.Option(metavar="NAME", help="provider:model, or a model's name at --base-url; repeatable."),
]
Price = Annotated[
    str | None,
    typer.Option(metavar="PRICES", help="USD for a million tokens: input=1,output=4,cached_input=0.1."),
]
Concurrency = Annotated[int, typer.Option(min=1, metavar="N", help="The most requests at once.")]
Retries = Annotated[int, typer.Option(min=0, metavar="N", help="Further tries of a failed request.")]
Timeout = Annotated[
    float, typer.Option(min=0.001, metavar="SECONDS", callback=finite, help="For one request.")
]
MaxCost = Annotated[
    float | None,
    typer.Option(min=0, metavar="USD", callback=finite, help="Stop before the run costs more."),
]
RunFolder = Annotated[
    Path | None, typer.Option(metavar="DIR", help="Default: a folder under runs/, named after the inputs.")
]
ExportFolder = Annotated[
    Path | None, typer.Option(metavar="DIR", help="Write tables as CSV and Markdown, and figures as SVG.")
]
AsJson = Annotated[bool, typer.Option("--json", help="Print only JSON.")]


def read_capacity(parts: list[str] | None, flag: str = "--capacity") -> "Capacity | None":
    """Reads --capacity. A repeated option adds limits, since keeping only the last would hide a loss."""
    from peakbench.workflow.capacity import Capacity

    try:
        return Capacity.parse(",".join(parts)) if parts else None
    except InputError as error:
        raise InputError(f"{flag}: {error}") from None


def read_models(
    names: list[str], base_url: str | None, sent: list[str], price: str | None
) -> "list[ModelSpec]":
    from peakbench.models.spec import ModelSpec, Prices, parse_options

    if not names and (base_url or sent or price):
        raise InputError("--base-url, --option and --price need a --model")
    prices = Prices.parse(price) if price else None
    return [ModelSpec(name, base_url, parse_options(sent), prices) for name in dict.fromkeys(names)]


def read_tool(text: str) -> tuple[str, str]:
    server, _, tool = text.rpartition("/")
    if not (server and tool):
        raise InputError(f"--tool is written SERVER/TOOL, such as files/write_file, not {text!r}")
    return server, tool


def read_workflow(name: str) -> "Workflow":
    from peakbench.workflow.suite import load_workflow, path_named

    return load_workflow(path_named(name))


def read_case(workflow: "Workflow", capacity: list[str] | None) -> "Case":
    from peakbench.scoring.machines import given_case

    if given := read_capacity(capacity):
        given.check_resources(workflow.resources)
        _note_idle_limits(given, [workflow])
    return given_case(workflow, given)


def read_prompt_set(
    suite: Path | None,
    settings: list[str] | None,
    noise: list[str] | None,
    studies: bool,
    capacity: list[str] | None,
    limit: int | None,
    sample: int | None,
    seed: int,
) -> "PromptSet":
    from peakbench.evaluation.prompt_set import PromptSet
    from peakbench.evaluation.settings import STUDY_SETTINGS, choose_settings
    from peakbench.workflow.suite import load_suite

    chosen = choose_settings([*(settings or ()), *(STUDY_SETTINGS if studies else ())], noise or ())
    prompt_set = PromptSet.set_for(
        load_suite(suite), chosen, given := read_capacity(capacity), limit, sample, seed
    )
    if given:
        _note_idle_limits(given, prompt_set.suite.workflows)
    return prompt_set


def _note_idle_limits(capacity: "Capacity", workflows: "Sequence[Workflow]") -> None:
    """Warns of a limit on a resource that no step uses, since it lowers the mean utilisation."""
    used = {resource for workflow in workflows for resource in workflow.resources}
    if idle := [name for name in capacity.limits if name not in used]:
        output.say(f"note: no step has a figure for {', '.join(idle)}, so that limits nothing")


def use_one_thread_for_matrices() -> None:
    """Limits NumPy to one thread, if it is not yet imported. Our matrices are too small for more."""
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")


def collect_garbage_rarely() -> None:
    """Makes garbage collection rare. Scoring keeps its many small objects, so a pass finds little."""
    gc.set_threshold(50_000)

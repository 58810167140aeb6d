"""Refusing a harness and a model that have no API in common, since the relay translates nothing."""

from collections.abc import Collection, Sequence
from itertools import product

from peakbench.core.errors import InputError
from peakbench.live.harnesses.harness import Harness
from peakbench.live.harnesses.registry import PACKAGES
from peakbench.live.reference.settings import REFERENCE
from peakbench.models.endpoint import PROVIDERS, ModelEndpoint, apis_of
from peakbench.models.spec import API_NAMES, ModelSpec


def check_pairs(models: Sequence[ModelSpec], harnesses: Collection[Harness]) -> None:
    """Raise InputError unless every harness can ask every model, with its key and options."""
    pairs = list(product(harnesses, models))
    fitting = [(harness, model) for harness, model in pairs if harness.api in (None, *apis_of(model))]
    for harness, model in pairs:
        if (harness, model) not in fitting:
            raise InputError(_mismatch(harness, model, fitting))
    for harness, model in pairs:
        ModelEndpoint.of(model, harness.api or "chat")


def _mismatch(harness: Harness, model: ModelSpec, fitting: list[tuple[Harness, ModelSpec]]) -> str:
    api = harness.api or "chat"
    providers = [f"{name}:MODEL" for name, provider in PROVIDERS.items() if api in provider.apis]
    others = [REFERENCE, *(name for name, package in PACKAGES.items() if package.api in apis_of(model))]
    lines = [
        f"the harness {harness.name!r} speaks {API_NAMES[api]}, and the provider of {model.name} does not.",
        "These pairs would work:",
        f"  {harness.name} with {', '.join(providers)}, or the --base-url of a server that speaks it",
        f"  {model.name} with {', '.join(others)}",
    ]
    if fitting:
        lines.append("Of those that you named, run each of these by itself, with the same --out:")
        lines += [f"  --harness {one.name} --model {spec.name}" for one, spec in fitting]
    return "\n".join(lines)

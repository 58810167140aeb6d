"""The kinds of episode. Each says what arrives, and how tight the machine is."""

import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from peakbench.episodes.samples import Tool
from peakbench.workflow.model import Workflow

Batch = list[tuple[Tool, float]]
"""Calls that need nothing of each other: each one's tool, and its size from 0, the smallest, to 1."""


class Outline(NamedTuple):
    arrivals: Sequence[Batch | Workflow]
    memory: float
    """The machine's memory, as a multiple of the largest call's peak."""
    rationed: Sequence[Tool] = ()
    """The tools whose calls each take a unit of a quota."""


@dataclass(frozen=True)
class Material:
    """What one episode is drawn from."""

    chance: random.Random
    cores: int
    tools: Sequence[Tool]
    workflows: Sequence[Workflow]

    def pick(self, count: int, suits: Callable[[Tool], bool] = lambda tool: True) -> list[Tool]:
        """Picks different tools, among those that suit if there are any."""
        among = list(filter(suits, self.tools)) or self.tools
        return self.chance.sample(among, min(count, len(among)))

    def batches(self, tools: Sequence[Tool], count: int, largest: float = 1) -> list[Batch]:
        """Makes batches of uneven lengths, each of one tool, with 7 to 11 calls for each core in all."""
        calls = self.cores * self.chance.randint(7, 11)
        weights = [self.chance.uniform(1, 3) ** 2 for _ in range(count)]
        lengths = [max(round(calls * weight / sum(weights)), 1) for weight in weights]
        return [
            [(tools[index % len(tools)], self.chance.uniform(0, largest)) for _ in range(length)]
            for index, length in enumerate(lengths)
        ]

    def tight_memory(self) -> float:
        """Room for the largest call, and for fewer such calls than there are cores."""
        return self.chance.uniform(1.1, 1 + 0.3 * self.cores)


def _grows(tool: Tool) -> bool:
    smallest, largest = (_usual(tool, position, "memory_mb") for position in (0, 1))
    return largest > max(2 * smallest, 100)


def _usual(tool: Tool, position: float, resource: str) -> float:
    step = tool.nearest(position).step
    return (step.samples[0] if step.samples else step).demand.get(resource, 0)


def mixed_sizes(given: Material) -> Outline:
    """A few batches whose inputs differ widely in size, on a machine that is short of memory."""
    tools = given.pick(given.chance.randint(1, 2), _grows)
    return Outline(given.batches(tools, given.chance.randint(2, 3)), given.tight_memory())


def several_teams(given: Material) -> Outline:
    """Many batches, long and short, of a few tools."""
    tools = [*given.pick(2, _grows), *given.pick(given.chance.randint(1, 2))]
    return Outline(given.batches(tools, given.chance.randint(5, 8)), given.tight_memory())


def tight_quotas(given: Material) -> Outline:
    """Batches of which some draw on a quota that is smaller than the machine could use."""
    tools = given.pick(3)
    return Outline(given.batches(tools, given.chance.randint(3, 6)), 1.3 * given.tight_memory(), tools[:2])


def idle_servers(given: Material) -> Outline:
    """Short batches on many servers, whose idle processes do not all fit."""
    by_server = {tool.server: tool for tool in given.pick(len(given.tools))}
    tools = list(by_server.values())[: 2 * given.cores + 1]
    return Outline(given.batches(tools, round(1.6 * len(tools))), given.tight_memory())


def cpu_bound(given: Material) -> Outline:
    """Batches that compute, with memory to spare."""
    tools = given.pick(given.chance.randint(2, 3), lambda tool: _usual(tool, 1, "cpu") >= 0.8)
    return Outline(given.batches(tools, given.chance.randint(3, 7)), 1.5 * given.cores)


def rare_outlier(given: Material) -> Outline:
    """Batches of small inputs, with one or two huge ones among them."""
    batches = given.batches(given.pick(given.chance.randint(1, 2), _grows), given.chance.randint(2, 4), 0.45)
    for _ in range(given.chance.randint(1, 2)):
        batch = given.chance.choice(batches)
        place = given.chance.randrange(len(batch))
        batch[place] = batch[place][0], 1
    return Outline(batches, given.chance.uniform(1.1, 1.4))


def whole_workflows(given: Material) -> Outline:
    """The suite's own workflows, with their graphs. Some come twice."""
    kinds = given.chance.sample(given.workflows, min(given.cores, len(given.workflows)))
    arrivals = [*kinds, *given.chance.choices(kinds, k=(given.cores + 1) // 2)]
    given.chance.shuffle(arrivals)
    return Outline(arrivals, given.tight_memory())


FAMILIES = {
    family.__name__.replace("_", "-"): family
    for family in (
        *(mixed_sizes, several_teams, tight_quotas, idle_servers),
        *(cpu_bound, rare_outlier, whole_workflows),
    )
}

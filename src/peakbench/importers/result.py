"""What every importer returns, and the step ids that they all use."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

from peakbench.core.record import Record
from peakbench.core.storage import fingerprint
from peakbench.workflow.model import Workflow


class ForeignRecord(Record):
    """Part of another tool's file, which holds fields of no use here."""

    model_config = {"extra": "ignore"}


@dataclass
class Imported:
    """The workflows made from some files, and what the user should be told of them."""

    workflows: list[Workflow] = field(default_factory=list)
    refused: list[str] = field(default_factory=list)
    """Each row that was left out, with the reason."""
    notes: list[str] = field(default_factory=list)

    def add(self, other: "Imported") -> None:
        self.workflows += other.workflows
        self.refused += other.refused
        self.notes += other.notes


def orderless_ids(names: Sequence[str], salt: object) -> list[str]:
    """Name each step after its tool, with a suffix that only looks random where a name is repeated.

    Sources number their steps in an order that works, which would hand a planner its answer.
    """
    counts, seed = Counter(names), fingerprint(salt)
    taken = set(names)
    ids = []
    for position, name in enumerate(names):
        step_id, digest = name, fingerprint([seed, position])
        while counts[name] > 1 and step_id in taken:
            step_id, digest = f"{name}-{digest[:4]}", fingerprint(digest)
        taken.add(step_id)
        ids.append(step_id)
    return ids

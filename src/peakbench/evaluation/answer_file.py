"""One answer to one workflow, in a file."""

from difflib import get_close_matches
from pathlib import Path

from peakbench.core.documents import read_document, read_text
from peakbench.core.errors import InputError, suggestion
from peakbench.scoring.replies import DELAYS_KEYS, NEEDS_KEYS, Invalid, find_answer
from peakbench.workflow.model import Workflow


def read_answer_file(path: Path, workflow: Workflow) -> dict[str, object]:
    """Reads an answer's `needs`, `delays` or both, from JSON or YAML, or else from a raw reply."""
    wanted = {"needs": NEEDS_KEYS, "delays": DELAYS_KEYS}
    if path.suffix.lower() in (".json", ".yaml", ".yml"):
        data = read_document(path)
        if not isinstance(data, dict):
            raise InputError(f"{path}: expected a mapping with needs, delays or both")
        parts = {part: data[key] for part, keys in wanted.items() for key in reversed(keys) if key in data}
        if all(key in data for key in DELAYS_KEYS):
            raise InputError(
                f"{path}: it has both {' and '.join(DELAYS_KEYS)}, which mean the same; keep one"
            )
        for key in data.keys() - {*NEEDS_KEYS, *DELAYS_KEYS} if parts else ():
            if get_close_matches(key.lower(), wanted.keys() - parts.keys(), cutoff=0.8):
                raise InputError(f"{path}: unknown key {key!r}{suggestion(key, wanted)}")
        if not parts and not (data and data.keys() <= workflow.steps.keys()):
            hint = next(filter(None, (suggestion(key, wanted, 0) for key in data)), "")
            raise InputError(f"{path}: it has neither needs nor delays{hint}")
        return parts or {_part_for(data): data}
    reply = read_text(path)
    found = {part: find_answer(reply, keys, steps=()) for part, keys in wanted.items()}
    if parts := {part: value for part, value in found.items() if not isinstance(value, Invalid)}:
        return parts
    bare = find_answer(reply, (*NEEDS_KEYS, *DELAYS_KEYS), workflow.steps)
    if isinstance(bare, Invalid):
        raise InputError(f"{path}: neither needs nor delays can be read: {bare.reason}")
    return {_part_for(bare): bare}


def _part_for(by_step: object) -> str:
    """Guesses what a bare mapping of steps is: delays if they map to numbers, and else needs."""
    values = list(by_step.values()) if isinstance(by_step, dict) else []
    numbers = [value for value in values if isinstance(value, int | float)]
    return "delays" if numbers and not any(isinstance(value, list) for value in values) else "needs"

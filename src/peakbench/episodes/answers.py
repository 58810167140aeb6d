"""Reads what a user's scheduler or a model answered. A mistake becomes a warning that it is shown next."""

import re
from typing import Any

from peakbench.core.documents import validate
from peakbench.core.errors import InputError
from peakbench.core.record import Record
from peakbench.core.units import Figure
from peakbench.episodes.playthrough import Answer
from peakbench.scoring.replies import Invalid, last_object
from peakbench.workflow.model import Names


class Decision(Record):
    """Starts calls, stops idle processes, and says when to ask again. Every part is optional."""

    stop: Names = ()
    """The ids of idle processes. They are stopped before anything starts."""
    start: Names = ()
    """The ids of ready calls, to start now."""
    after: dict[str, Names] | None = None
    """A new plan: for each call to start later, without a turn, the calls that must first succeed."""
    wake_in_s: Figure | None = None
    """Ask again after this many seconds, if nothing else has happened."""
    note: str = ""
    """Anything to remember. It has no effect."""


def read_answer(given: Any) -> Answer:
    try:
        return vars(validate(Decision, given, "the answer was ignored"))
    except InputError as error:
        return {"fault": str(error).partition("\n")[0]}


def read_reply(text: str) -> Answer:
    """Reads the last JSON object in a model's reply."""
    text = re.sub(r"\{\s*\}(?=[\s`]*$)", '{"start": []}', text)  # To do nothing is an answer too.
    found = last_object(text, Decision.model_fields)
    return (
        {"fault": f"the answer was ignored: {found.reason}"}
        if isinstance(found, Invalid)
        else read_answer(found)
    )

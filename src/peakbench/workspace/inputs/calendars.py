"""An iCalendar feed of room bookings in 2026."""

from datetime import datetime, timedelta
from pathlib import Path
from random import Random

from peakbench.workflow.inputs import Recipe
from peakbench.workspace.inputs.prose import sentence, spaced

_ACTIVITIES = ("Choir", "Yoga", "Chess club", "Blood drive", "Language class", "Repair cafe", "Toddler group")
_ROOMS = ("Main hall", "Studio", "Library", "Garden room", "Annex")
_WEEKLY_ONE_IN = 50
_LINE_CHARACTERS = 18  # With four bytes to a character, a folded line still keeps within the format's 75.
_ESCAPES = str.maketrans({"\\": "\\\\", ";": "\\;", ",": "\\,", "\n": "\\n", "\r": ""})


def write_calendar(recipe: Recipe, path: Path) -> None:
    random, facts = Random(recipe.seed), spaced(recipe.facts, recipe.amount)
    lines = ["BEGIN:VCALENDAR", "VERSION:2.0", "PRODID:-//example.org//Bookings//EN"]
    for index in range(recipe.amount):
        # A fact's day follows from its place among the facts, and so is the same at every size.
        day = 365 * (2 * list(facts).index(index) + 1) // (2 * len(facts)) if index in facts else None
        start = datetime(2026, 1, 1, random.randint(8, 19)) + timedelta(day or random.randrange(365))
        weekly = day is None and index % _WEEKLY_ONE_IN == 0
        lines += [
            "BEGIN:VEVENT",
            f"UID:booking-{index + 1}@example.org",
            "DTSTAMP:20260101T000000Z",
            f"DTSTART:{start:%Y%m%dT%H%M%SZ}",
            f"DTEND:{start + timedelta(hours=random.randint(1, 3)):%Y%m%dT%H%M%SZ}",
            *(["RRULE:FREQ=WEEKLY;COUNT=10"] if weekly else []),
            _text("SUMMARY", facts.get(index) or random.choice(_ACTIVITIES)),
            _text("LOCATION", random.choice(_ROOMS)),
            _text("DESCRIPTION", " ".join(sentence("support", random) for _ in range(2))),
            "END:VEVENT",
        ]
    path.write_text("\r\n".join([*lines, "END:VCALENDAR", ""]), encoding="utf-8", newline="")


def _text(name: str, value: str) -> str:
    """A property with its value escaped, folded into short lines."""
    line = f"{name}:{value.translate(_ESCAPES)}"
    step = 74 if line.isascii() else _LINE_CHARACTERS
    return "\r\n ".join(line[start : start + step] for start in range(0, len(line), step))

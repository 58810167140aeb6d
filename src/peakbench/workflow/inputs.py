"""How a workflow's starting files are made: literal text, or a generator with a seed and a size."""

import re
from datetime import date
from decimal import Decimal
from typing import Annotated, Any, NamedTuple, Self

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from peakbench.core.errors import suggestion
from peakbench.core.record import Record, fault_at

TOPICS = (
    *("energy", "health", "farming", "finance", "software"),
    *("travel", "astronomy", "cooking", "history", "support"),
)
_WORD_COLUMNS = ("id", "name", "email", "city", "sentence")
_PROSE = ("title", "topics", "facts")
_TABLES = (".csv", ".json", ".jsonl", ".xlsx", ".db", ".sqlite")


class Kind(NamedTuple):
    """What one generator of files accepts."""

    endings: tuple[str, ...]
    """The file types that it can write. An empty ending stands for a folder."""
    usual_size: int
    largest_size: int
    options: tuple[str, ...] = ()


KINDS = {
    "table": Kind(_TABLES, 100, 5_000_000, ("columns", "table")),
    "prices": Kind(_TABLES, 500, 20_000, ("names", "table")),
    "candles": Kind(_TABLES, 500, 20_000, ("table",)),
    "log": Kind((".log", ".txt"), 1000, 5_000_000, ("facts",)),
    "document": Kind((".md", ".html", ".txt", ".docx", ".pdf"), 20, 20_000, _PROSE),
    "corpus": Kind((*_TABLES, ""), 100, 200_000, ("topics", "facts", "table")),
    "python": Kind((".py", ""), 20, 20_000),
    "javascript": Kind((".js", ""), 20, 20_000),
    "c": Kind((".c",), 20, 20_000),
    "storefront": Kind((".html",), 100, 100_000, ("title", "topics")),
    "repository": Kind(("",), 20, 20_000, ("facts", "names")),
    "photo": Kind((".jpg", ".jpeg", ".png"), 1600, 12_000),
    "scan": Kind((".png", ".jpg"), 0, 30, ("text", "topics")),
    "receipt": Kind((".png", ".jpg"), 6, 60, ("title",)),
    "video": Kind((".mp4", ".mov", ".mkv"), 5, 600),
    "footage": Kind((".mp4", ".mov", ".mkv"), 10, 1800),
    "book": Kind((".pdf",), 100, 20_000, _PROSE),
    "scanned_book": Kind((".pdf",), 10, 1000, _PROSE),
    "sound": Kind((".wav", ".mp3", ".flac"), 30, 3600),
    "places": Kind((".geojson", *_TABLES), 20, 500_000, ("names", "columns", "table")),
    "parcels": Kind((".geojson",), 100, 200_000, ("columns",)),
    "elevation": Kind((".tif",), 600, 12_000),
    "calendar": Kind((".ics",), 100, 200_000, ("facts",)),
    "roads": Kind((".csv",), 2500, 1_000_000),
    "folder": Kind(("",), 0, 0),
}


class ColumnRange(NamedTuple):
    """A column's range, in whole units of its last decimal or in days."""

    low: int
    high: int
    decimals: int | None
    """None for dates."""


def span_of(column: str) -> ColumnRange | None:
    if found := re.fullmatch(r"(\d{4}-\d\d-\d\d)\s*\.\.\s*(\d{4}-\d\d-\d\d)", column):
        first, last = (date.fromisoformat(day).toordinal() for day in found.groups())
        return ColumnRange(first, last, None)
    if found := re.fullmatch(r"(-?\d{1,12}(?:\.\d{1,6})?)\s*\.\.\s*(-?\d{1,12}(?:\.\d{1,6})?)", column):
        decimals = max(len(end.partition(".")[2]) for end in found.groups())
        low, high = (int(Decimal(end).scaleb(decimals)) for end in found.groups())
        return ColumnRange(low, high, decimals)
    return None


def _check_topic(topic: str) -> str:
    if topic not in TOPICS:
        raise ValueError(f"unknown topic {topic!r}{suggestion(topic, TOPICS)}")
    return topic


def _check_column(column: Any) -> Any:
    if isinstance(column, list | tuple) and column and all(isinstance(c, str | int | float) for c in column):
        return column
    if isinstance(column, str):
        word, _, detail = column.partition(" ")
        if span := span_of(column):
            if span.low > span.high:
                raise ValueError(f"the range {column} runs backwards")
            return column
        if word == "sentence" and detail:
            _check_topic(detail)
        if word in ("id", "sentence") or column in _WORD_COLUMNS:
            return column
    raise ValueError(
        "a column is a list of choices, a range such as 1..9, 0.50..9.99 or 2026-01-01..2026-06-30, "
        f"or one of {', '.join(_WORD_COLUMNS)}; not {column!r}"
    )


Column = Annotated[str | tuple[bool | int | float | str, ...], BeforeValidator(_check_column)]
_one_or_many = BeforeValidator(lambda value: [value] if isinstance(value, str) else value)


class Recipe(Record):
    """How one starting file is made."""

    text: str | None = None
    """The file's whole content; for a scan, the words on the page."""
    kind: str | None = Field(default=None, json_schema_extra={"enum": list(KINDS)})
    """The generator. The ending of the file's name chooses among its formats."""
    seed: int = Field(default=0, ge=0, lt=2**31)
    size: int | None = Field(default=None, ge=1)
    """Rows, days, lines, paragraphs, functions, commits, pixels across or seconds, by kind."""
    small_size: int | None = Field(default=None, ge=1)
    """A smaller size, at which `build` recovers the graph. Everything else uses `size`."""
    count: int | None = Field(default=None, ge=1, le=1000)
    """How many to make, each from the next seed. The path then holds {n} for 01, 02 and so on."""
    columns: dict[str, Column] = {}
    """Each column's name, and what it holds."""
    table: str | None = None
    """The table's name in an SQLite file. Defaults to the file's name without its ending."""
    names: Annotated[tuple[str, ...], _one_or_many] = ()
    """Of the tickers, the first places, or further branches."""
    title: str | None = None
    topics: Annotated[tuple[Annotated[str, AfterValidator(_check_topic)], ...], _one_or_many] = ()
    facts: Annotated[tuple[str, ...], _one_or_many] = ()
    """Sentences planted at even spacing, as paragraphs, records, log lines or commit messages."""

    @property
    def amount(self) -> int:
        """The size, or its kind's usual one."""
        return self.size or KINDS[self.kind or "folder"].usual_size

    def at_full_size(self) -> Self:
        """The recipe without `small_size`, which has no part in its bytes."""
        return self.model_copy(update={"small_size": None})

    def at_small_size(self) -> Self:
        return self.model_copy(update={"size": self.small_size or self.size, "small_size": None})

    @model_validator(mode="after")
    def _check_against_kind(self) -> Self:
        if self.kind is None:
            if self.to_data().keys() != {"text"}:
                raise ValueError(f"give either text alone, or a kind{suggestion('', KINDS, 40)}")
            return self
        if (kind := KINDS.get(self.kind)) is None:
            raise fault_at(("kind",), f"unknown kind {self.kind!r}{suggestion(self.kind, KINDS, 20)}")
        for field in self.to_data():
            if field not in ("kind", "seed", "size", "small_size", "count", *kind.options):
                raise fault_at((field,), f"the kind {self.kind} has no {field}")
        if self.amount > kind.largest_size:
            raise fault_at(("size",), f"the largest size for {self.kind} is {kind.largest_size}")
        if self.kind == "table" and not self.columns:
            raise fault_at(("columns",), "a table needs columns")
        if self.kind == "scan" and not (self.text or self.size):
            raise fault_at(("text",), "a scan needs text, or a size in paragraphs")
        if len(self.facts) > self.amount:
            raise fault_at(("size",), f"{len(self.facts)} facts do not fit in a size of {self.amount}")
        if self.small_size and not len(self.facts) <= self.small_size <= self.amount:
            cause = f"it must lie between {max(len(self.facts), 1)} and the size, {self.amount}"
            raise fault_at(("small_size",), cause)
        if len(set(self.names)) < len(self.names):
            raise fault_at(("names",), "a name is repeated")
        return self


Input = Annotated[
    Recipe,
    BeforeValidator(
        lambda value: {"text": value} if isinstance(value, str) else value,
        json_schema_input_type=Recipe | str,
    ),
]

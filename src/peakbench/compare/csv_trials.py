"""Trials from a CSV file, as spreadsheets save it."""

import csv
import io
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from peakbench.compare.csv_numbers import is_unknown, marks_shown, readings
from peakbench.compare.outcome import LoadedTrials, TrialOutcome
from peakbench.core.documents import read_text
from peakbench.core.errors import InputError, suggestion

NAMES = ("harness", "model", "task")
REQUIRED = (*NAMES, "passed")
FIGURES = {"cost_usd": r"US\$|\$|USD", "duration_s": "s", "steps": "steps"}
"""Each with the unit that a cell may repeat."""
DELIMITERS = ",;\t|"
_LAST_ROW_FOR_HEADER = 30
# A spreadsheet saves TRUE and FALSE in its own language.
_YES = "true yes y 1 1.0 1,0 pass passed wahr vrai verdadero verdadeiro vero waar sant prawda"
_NO = "false no n 0 0.0 0,0 fail failed falsch faux falso onwaar falskt fałsz"
_VERDICTS = dict.fromkeys(_YES.split(), True) | dict.fromkeys(_NO.split(), False)


@dataclass(frozen=True)
class _Row:
    place: str
    cells: dict[str, str]

    def figure(self, column: str) -> str:
        unit = FIGURES[column]
        return re.sub(rf"^(?:{unit})\s*|\s*(?:{unit})$", "", self.cells.get(column, ""))

    def fault(self, column: str, cause: str) -> InputError:
        return InputError(f"{self.place}: {column}: {cause}")


def read_sheet(path: Path) -> LoadedTrials:
    if path.suffix.lower() in (".xlsx", ".xls", ".ods", ".numbers"):
        raise InputError(f"{path}: save the sheet as CSV, in UTF-8")
    text = read_text(path)
    delimiter, header_line, columns = _find_header(path, text)
    rows = list(_rows(path, text, delimiter, header_line, columns))
    if not rows:
        raise InputError(f"{path}: there is no trial below the header")
    shown = {column: marks_shown(row.figure(column) for row in rows) for column in FIGURES}
    in_file = set().union(*shown.values())
    notes = [
        f"{path}: there is no column {column}, so those figures are unknown{_near(column, columns)}"
        for column in FIGURES
        if column not in columns
    ]
    marks = {column: shown[column] or in_file for column in FIGURES}
    return LoadedTrials([_outcome(row, marks, delimiter) for row in rows], notes)


def _records(path: Path, text: str, delimiter: str, strict: bool = True) -> Iterator[tuple[int, list[str]]]:
    """Each row that is not blank, with the line on which it begins."""
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True, strict=strict)
    line = 1
    try:
        for cells in reader:
            if any(cell.strip() for cell in cells):
                yield line, [cell.strip() for cell in cells]
            line = reader.line_num + 1
    except csv.Error as error:
        if strict:
            raise InputError(f"{path}:{line}: not valid CSV ({error}); check this row's quotes") from None


def _column_names(cells: list[str]) -> list[str]:
    """`Cost (USD)` is cost_usd."""
    return [re.sub(r"[\W_]+", "_", cell.lower()).strip("_") for cell in cells]


def _find_header(path: Path, text: str) -> tuple[str, int, list[str]]:
    """The delimiter and the row that give most of our columns. A title may stand above it."""
    candidates = [
        (delimiter, line, _column_names(cells))
        for delimiter in DELIMITERS
        for _, (line, cells) in zip(
            range(_LAST_ROW_FOR_HEADER), _records(path, text, delimiter, strict=False), strict=False
        )
    ]
    if not candidates:
        raise InputError(f"{path}: the file is empty")
    delimiter, line, columns = max(candidates, key=lambda found: len({*found[2]} & {*REQUIRED, *FIGURES}))
    for column in REQUIRED:
        if column not in columns:
            expected = f"a header names {', '.join([*REQUIRED, *FIGURES])}"
            raise InputError(
                f"{path}:{line}: there is no column {column}{_near(column, columns)}; {expected}"
            )
    for index, column in enumerate(columns):
        if column and (first := columns.index(column)) < index:
            cause = f"the column {column} is repeated (columns {first + 1} and {index + 1})"
            raise InputError(f"{path}:{line}: {cause}; remove or rename one")
    return delimiter, line, columns


def _near(column: str, columns: list[str]) -> str:
    others = [name for name in columns if name and name not in (*REQUIRED, *FIGURES)]
    hint = suggestion(column, others, most=0)
    return hint.replace("; did you mean ", " (is it ") + ")" if hint else ""


def _rows(path: Path, text: str, delimiter: str, header_line: int, columns: list[str]) -> Iterator[_Row]:
    records = [
        (line, cells)
        for line, cells in _records(path, text, delimiter)
        if line > header_line and _column_names(cells) != columns  # Joined files repeat their header.
    ]
    all_end_empty = all(not any(cells[len(columns) :]) for _, cells in records)
    padded = all_end_empty and len({len(cells) for _, cells in records}) == 1
    for line, cells in records:
        cause = f"there are {len(columns)} columns, but this row has {len(cells)}"
        if len(cells) > len(columns) and not padded:
            raise InputError(f"{path}:{line}: {cause}; put quotes around a cell that holds {delimiter!r}")
        if any(columns[len(cells) :]):
            raise InputError(f"{path}:{line}: {cause}; give an unknown figure an empty cell")
        yield _Row(f"{path}:{line}", dict(zip(columns, cells, strict=False)))


def _outcome(row: _Row, marks: dict[str, set[str]], delimiter: str) -> TrialOutcome:
    for column in NAMES:
        if not row.cells[column]:
            raise row.fault(column, "this may not be empty; each row is one trial")
    verdict = row.cells["passed"]
    if verdict.lower() not in _VERDICTS and not is_unknown(verdict):
        raise row.fault("passed", f"expected true or false, not {verdict!r}")
    cost, duration, steps = (_figure(row, column, marks[column], delimiter) for column in FIGURES)
    if steps is not None and not steps.is_integer():
        raise row.fault("steps", f"expected a whole number, not {row.cells['steps']!r}")
    passed = _VERDICTS.get(verdict.lower())
    return TrialOutcome(
        harness=row.cells["harness"],
        model=row.cells["model"],
        task=row.cells["task"],
        passed=passed,
        cost_usd=cost,
        duration_s=duration,
        steps=None if steps is None else int(steps),
        unscored_because="the column passed has no verdict" if passed is None else "",
    )


def _figure(row: _Row, column: str, marks: set[str], delimiter: str) -> float | None:
    text = row.figure(column)
    if is_unknown(row.cells.get(column, "")):
        return None
    found = readings(text)
    if not found:
        kind = "an amount of US dollars" if column == "cost_usd" else "a number"
        raise row.fault(column, f"expected {kind}, 0 or more, not {row.cells[column]!r}")
    if not marks and delimiter == "," and "," not in text:
        marks = {"."}
    values = {value for mark, value in found.items() if mark in marks or not marks or len(found) == 1}
    if len(values) > 1:
        low, high = sorted(values)
        cause = f"{text!r} may mean {low:.10g} or {high:.10g}, and the other numbers do not tell"
        raise row.fault(column, f"{cause}; write it with no thousands mark, or with one more decimal")
    return values.pop()

"""Read trials from a CSV file, as spreadsheets in any country save it."""

import csv
import io
import math
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path

from babel.numbers import get_group_symbol, parse_decimal

from peakbench.compare.pair import LoadedTrials, TrialOutcome
from peakbench.core.documents import read_text
from peakbench.core.errors import InputError, suggestion

NAMES = ("harness", "model", "task")
REQUIRED = (*NAMES, "passed")
UNITS = {"cost_usd": r"US\$|\$|USD", "duration_s": "s", "steps": "steps"}
"""The columns of figures, each with the unit that a cell may repeat."""
COLUMNS = (*REQUIRED, *UNITS)
_MAX_HEADER_ROW = 30
_DECIMAL_POINT, _DECIMAL_COMMA = "en", "de"  # The locales by which Babel reads the two kinds of number.
_UNKNOWN = {"", "-", "\u2013", "\u2014", "?", "na", "n/a", "#n/a", "nan", "null", "none", "unknown"}
# A spreadsheet saves TRUE and FALSE in its own language.
_YES = "true yes y 1 1.0 1,0 pass passed wahr vrai verdadero verdadeiro vero waar sant prawda"
_NO = "false no n 0 0.0 0,0 fail failed falsch faux falso onwaar falskt fałsz"
_VERDICTS = dict.fromkeys(_YES.split(), True) | dict.fromkeys(_NO.split(), False) | dict.fromkeys(_UNKNOWN)


def read_sheet(path: Path) -> LoadedTrials:
    """Read one trial from each row. A cell that could be misread raises an InputError with its line."""
    if path.suffix.lower() in (".xlsx", ".xls", ".ods", ".numbers"):
        raise InputError(f"{path}: save the sheet as CSV, in UTF-8")
    text = read_text(path)
    delimiter, header_line, columns = _find_header(path, text)
    records = {
        f"{path}:{line}": cells
        for line, cells in _records(path, text, delimiter)
        if line > header_line and _column_names(cells) != columns  # Joined files repeat their header.
    }
    if not records:
        raise InputError(f"{path}: there is no trial below the header")
    _check_widths(records, columns, delimiter)
    rows = {place: dict(zip(columns, cells, strict=False)) for place, cells in records.items()}
    figures = zip(*_figures(rows, delimiter), strict=True)
    outcomes = [_outcome(place, row, *own) for (place, row), own in zip(rows.items(), figures, strict=True)]
    absent = [name for name in UNITS if name not in columns]
    notes = [f"{path}: {_no_column(name, columns)}, so those figures are unknown" for name in absent]
    return LoadedTrials(outcomes, notes)


def _records(path: Path, text: str, delimiter: str, strict: bool = True) -> Iterator[tuple[int, list[str]]]:
    """Yield each row that is not blank, with the line on which it begins."""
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
    """Normalize a header, so that `Cost (USD)` is cost_usd."""
    return [re.sub(r"[\W_]+", "_", cell.lower()).strip("_") for cell in cells]


def _find_header(path: Path, text: str) -> tuple[str, int, list[str]]:
    """Return the delimiter, line and names of the row that has most of our columns.

    The names settle the delimiter, where csv.Sniffer is misled by a title or a line of spaces.
    """
    candidates = [
        (delimiter, line, _column_names(cells))
        for delimiter in ",;\t|"
        for line, cells in islice(_records(path, text, delimiter, strict=False), _MAX_HEADER_ROW)
    ]
    if not candidates:
        raise InputError(f"{path}: the file is empty")
    delimiter, line, columns = max(candidates, key=lambda found: len({*found[2]} & {*COLUMNS}))
    for name in REQUIRED:
        if name not in columns:
            raise InputError(f"{path}:{line}: {_no_column(name, columns)}; expected {', '.join(COLUMNS)}")
    for index, name in enumerate(columns):
        if name and (first := columns.index(name)) < index:
            cause = f"the column {name} is repeated (columns {first + 1} and {index + 1})"
            raise InputError(f"{path}:{line}: {cause}; remove or rename one")
    return delimiter, line, columns


def _no_column(name: str, columns: list[str]) -> str:
    hint = suggestion(name, [other for other in columns if other not in COLUMNS], most=0)
    return f"there is no column {name}" + (f" ({hint.removeprefix('; ')})" if hint else "")


def _check_widths(records: dict[str, list[str]], columns: list[str], delimiter: str) -> None:
    """Refuse a row whose cells may have slipped. Empty cells at the end of every row do no harm."""
    padded = len({tuple(cells[len(columns) :]) for cells in records.values()}) == 1
    for place, cells in records.items():
        cause = f"there are {len(columns)} columns, but this row has {len(cells)}"
        if (extra := cells[len(columns) :]) and (any(extra) or not padded):
            raise InputError(f"{place}: {cause}; put quotes around a cell that holds {delimiter!r}")
        if any(columns[len(cells) :]):
            raise InputError(f"{place}: {cause}; give an unknown figure an empty cell")


def _outcome(
    place: str, row: dict[str, str], cost: float | None, duration: float | None, steps: float | None
) -> TrialOutcome:
    for column in NAMES:
        if not row[column]:
            raise InputError(f"{place}: {column}: this may not be empty; each row is one trial")
    if row["passed"].lower() not in _VERDICTS:
        raise InputError(f"{place}: passed: expected true or false, not {row['passed']!r}")
    if steps is not None and not steps.is_integer():
        raise InputError(f"{place}: steps: expected a whole number, not {row['steps']!r}")
    passed = _VERDICTS[row["passed"].lower()]
    return TrialOutcome(
        harness=row["harness"],
        model=row["model"],
        task=row["task"],
        passed=passed,
        cost_usd=cost,
        duration_s=duration,
        steps=None if steps is None else int(steps),
        unscored_because="the column passed has no verdict" if passed is None else "",
    )


def _figures(rows: dict[str, dict[str, str]], delimiter: str) -> Iterator[list[float | None]]:
    """Yield each column of figures. The rest of the column, or else of the file, settles what 1,234 is."""
    readings = {name: [_readings(place, row, name) for place, row in rows.items()] for name in UNITS}
    evident = {name: {next(iter(one)) for one in readings[name] if len(one) == 1} for name in UNITS}
    for name in UNITS:
        locales = evident[name] or set().union(*evident.values())
        column = []
        for (place, row), found in zip(rows.items(), readings[name], strict=True):
            plain = delimiter == "," and "," not in row.get(name, "")
            possible = found.keys() & (locales or ({_DECIMAL_POINT} if plain else found)) or found
            values = sorted({found[locale] for locale in possible})
            if len(values) > 1:
                raise InputError(
                    f"{place}: {name}: {row[name]!r} may mean {values[0]:.10g} or {values[1]:.10g}, and the "
                    "other numbers do not tell; write it with no thousands mark, or with one more decimal"
                )
            column.append(values[0] if values else None)
        yield column


def _readings(place: str, row: dict[str, str], column: str) -> dict[str, float]:
    """Return a cell's value in each locale that can read it: 1,234 has two, and an unknown has none."""
    if (cell := row.get(column, "")).lower() in _UNKNOWN:
        return {}
    text = re.sub(rf"^(?:{UNITS[column]})?\s*\+?|\s*(?:{UNITS[column]})$", "", cell)
    digits, _, exponent = re.sub(r"(?<=\d[.,])$", "0", text.lower()).partition("e")
    found = {}
    for locale in (_DECIMAL_POINT, _DECIMAL_COMMA):
        grouped = re.sub(r"[\s'\u2019]", get_group_symbol(locale), digits)
        with suppress(ValueError, ArithmeticError):
            value = float(f"{parse_decimal(grouped, locale, strict=True):f}e{exponent or 0}")
            if 0 <= value < math.inf:
                found[locale] = value
    if not found:
        kind = "an amount of US dollars" if column == "cost_usd" else "a number"
        raise InputError(f"{place}: {column}: expected {kind}, 0 or more, not {cell!r}")
    return found

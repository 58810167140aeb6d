"""Tables with declared columns, price histories and logs."""

import csv
import json
import sqlite3
import zlib
from contextlib import closing
from datetime import date
from pathlib import Path
from random import Random
from typing import Any

import numpy as np

from peakbench.core.errors import InputError
from peakbench.workflow.inputs import Column, Recipe, span_of
from peakbench.workspace.inputs.office import write_xlsx
from peakbench.workspace.inputs.prose import sentence, spaced

Table = dict[str, list[Any]]
LAST_DAY = "2026-06-30"
_GIVEN = (
    "Ada Ben Chen Dara Elif Femi Greta Hugo Ines Jon Kaito Lena Mateo Nia Omar Priya Rosa Sven Tara Yusuf"
)
_FAMILY = "Abara Berg Costa Dubois Evans Fischer Garcia Haddad Ito Jensen Khan Lopez Meyer Novak Okafor Park"
_CITIES = (
    "Amsterdam Berlin Cairo Denver Lagos Lima Lisbon Madrid Mumbai Nairobi Osaka Oslo Perth Seoul Toronto"
)
_NAMES = [f"{given} {family}" for given in _GIVEN.split() for family in _FAMILY.split()]
_CHOICES = {
    "name": _NAMES,
    "email": [f"{name.lower().replace(' ', '.')}@example.org" for name in _NAMES],
    "city": _CITIES.split(),
}


def stream(seed: int, name: str) -> np.random.RandomState:
    """Numbers of its own for each name. Unlike NumPy's newer generators, this one never changes."""
    return np.random.RandomState([seed, zlib.crc32(name.encode())])


def save(table: Table, recipe: Recipe, path: Path) -> None:
    rows = zip(*table.values(), strict=True)
    if path.suffix in (".db", ".sqlite"):
        _save_database(table, recipe.table or "data", path)
        return
    if path.suffix == ".xlsx":
        write_xlsx([list(table), *rows], path)
        return
    with path.open("w", encoding="utf-8", newline="") as file:
        if path.suffix == ".csv":
            writer = csv.writer(file, lineterminator="\n")
            writer.writerow(table)
            writer.writerows(rows)
        else:
            lines = (json.dumps(dict(zip(table, row, strict=True)), ensure_ascii=False) for row in rows)
            file.write("[" + ",\n".join(lines) + "]\n" if path.suffix == ".json" else "\n".join(lines) + "\n")


def _save_database(table: Table, name: str, path: Path) -> None:
    def quoted(word: str) -> str:
        return '"' + word.replace('"', '""') + '"'

    types = {bool: "INTEGER", int: "INTEGER", float: "REAL", str: "TEXT"}
    columns = ", ".join(f"{quoted(column)} {types[type(values[0])]}" for column, values in table.items())
    try:
        with closing(sqlite3.connect(path)) as database, database:
            database.execute(f"CREATE TABLE {quoted(name)} ({columns})")
            insert = f"INSERT INTO {quoted(name)} VALUES ({', '.join('?' * len(table))})"
            database.executemany(insert, zip(*table.values(), strict=True))
    except sqlite3.Error as error:
        raise InputError(str(error)) from None


def declared_columns(recipe: Recipe) -> Table:
    return {name: _values(name, column, recipe) for name, column in recipe.columns.items()}


def joined(fixed: Table, chosen: Table) -> Table:
    for name in fixed.keys() & chosen.keys():
        raise InputError(f"this kind already has a column {name!r}")
    return fixed | chosen


def _values(name: str, column: Column, recipe: Recipe) -> list[Any]:
    random, rows = stream(recipe.seed, name), recipe.amount
    if not isinstance(column, str) or column in _CHOICES:
        choices = _CHOICES[column] if isinstance(column, str) else column
        return [choices[index] for index in random.randint(len(choices), size=rows).tolist()]
    if span := span_of(column):
        units = random.randint(span.low, span.high + 1, size=rows, dtype=np.int64)
        if span.decimals is None:
            days = {day: date.fromordinal(day).isoformat() for day in np.unique(units).tolist()}
            return [days[day] for day in units.tolist()]
        return list((units / 10**span.decimals if span.decimals else units).tolist())
    word, _, detail = column.partition(" ")
    if word == "id":
        return [f"{detail}{number}" if detail else number for number in range(1, rows + 1)]
    words = Random(f"{recipe.seed} {name}")
    return [sentence(detail or "support", words) for _ in range(rows)]


def write_table(recipe: Recipe, path: Path) -> None:
    save(declared_columns(recipe), recipe, path)


def _trading_days(count: int) -> list[str]:
    return list(
        np.busday_offset([date.fromisoformat(LAST_DAY)], np.arange(1 - count, 1)).astype(str).tolist()
    )


def _closes(recipe: Recipe, ticker: str) -> np.ndarray:
    """One market factor plus the ticker's own fat-tailed moves, ending at a plausible price."""
    market = stream(recipe.seed, "").normal(0.0002, 0.008, recipe.amount)
    random = stream(recipe.seed, ticker)
    last, beta, spread = random.uniform(20, 300), random.uniform(0.4, 1.5), random.uniform(0.004, 0.012)
    growth = np.cumsum(0.0001 + beta * market + spread * random.standard_t(5, recipe.amount))
    return np.asarray(np.maximum(last * np.exp(growth - growth[-1]), 0.05).round(2))


def write_prices(recipe: Recipe, path: Path) -> None:
    tickers = recipe.names or ("ALDR", "BRCH", "CEDR", "DOGW", "ELMS")
    closes = {ticker: _closes(recipe, ticker).tolist() for ticker in tickers}
    save(joined({"date": _trading_days(recipe.amount)}, closes), recipe, path)


def write_candles(recipe: Recipe, path: Path) -> None:
    close, random = _closes(recipe, "close"), stream(recipe.seed, "range")
    start = np.append(close[0], close[:-1]) * random.normal(1, 0.003, len(close))
    above, below = np.abs(random.normal(0, 0.006, (2, len(close))))
    high, low = np.maximum(start, close) * (1 + above), np.minimum(start, close) * (1 - below)
    prices = {"open": start, "high": high, "low": low, "close": close}
    table = {"date": _trading_days(len(close)), **{k: v.round(2).tolist() for k, v in prices.items()}}
    save({**table, "volume": random.lognormal(13, 0.4, len(close)).astype(int).tolist()}, recipe, path)


def write_log(recipe: Recipe, path: Path) -> None:
    random, lines = stream(recipe.seed, "log"), recipe.amount
    times = (np.datetime64(f"{LAST_DAY}T00:00:00") + np.sort(random.randint(86_400, size=lines))).astype(str)
    requests = ["GET /", "GET /search", "GET /products", "POST /cart", "POST /checkout", "POST /login"]
    asked = random.choice(requests, lines, p=[0.3, 0.2, 0.25, 0.1, 0.05, 0.1]).tolist()
    statuses = random.choice([200, 302, 404, 500, 503], lines, p=[0.88, 0.05, 0.05, 0.015, 0.005]).tolist()
    taken_ms = random.lognormal(4, 0.8, lines).astype(int).tolist()
    facts = spaced(recipe.facts, lines)
    with path.open("w", encoding="utf-8", newline="") as file:
        for index, (time, request, status, ms) in enumerate(
            zip(times.tolist(), asked, statuses, taken_ms, strict=True)
        ):
            level = "ERROR" if status >= 500 else "WARN" if status >= 400 else "INFO"
            file.write(f"{time}Z {facts.get(index) or f'{level} {request} {status} {ms}ms'}\n")

"""What a file in a workspace says, seen through its format. Every read is bounded and changes nothing."""

import bz2
import gzip
import io
import json
import lzma
import os
import re
import shutil
import signal
import sqlite3
import struct
import subprocess
import sys
import tempfile
import time
import warnings
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from html.parser import HTMLParser
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

MAX_FILE_BYTES = 128 * 2**20
TIMEOUT_S = 20
UNREADABLE = (OSError, ValueError, LookupError, SyntaxError, RuntimeError, struct.error)
UNREADABLE += (sqlite3.Error, zipfile.BadZipFile, subprocess.SubprocessError)  # type: ignore[assignment]
UNREADABLE += (EOFError, lzma.LZMAError, zlib.error)  # type: ignore[assignment]

_COMPRESSED: dict[str, Any] = {".gz": gzip, ".bz2": bz2, ".xz": lzma}
_MARKUP = (".html", ".htm", ".xhtml", ".svg")
_TEXT_PARTS = {
    ".docx": r"word/(document|header\d*|footer\d*|footnotes|endnotes|comments)\.xml",
    ".pptx": r"ppt/(slides|notesSlides|charts)/[^/]+\.xml",
    ".odt": r"content\.xml",
    ".epub": r".*\.x?html",
}
# Tags that may fall inside a word. Every other tag separates words.
_INLINE = re.compile(r"a|b|i|u|em|strong|span|code|su[bp]|mark|tspan|text:span|[wa]:(?!(p|br|tab)$).*")
_READ_ONLY = (sqlite3.SQLITE_SELECT, sqlite3.SQLITE_READ, sqlite3.SQLITE_FUNCTION, sqlite3.SQLITE_RECURSIVE)


def read_bytes(path: Path) -> bytes:
    return readable(path).read_bytes()


def readable(path: Path) -> Path:
    """Returns the path, if it is that of a file which is small enough to read."""
    if not path.is_file():
        raise ValueError("it is not a file")
    if path.stat().st_size > MAX_FILE_BYTES:
        raise ValueError(f"it is larger than {MAX_FILE_BYTES // 2**20} MB")
    return path


def read_apart(reader: str, path: Path, fact: str) -> Any:
    """Asks one of `binary_readers` for a fact, in a process that is ended after `TIMEOUT_S`."""
    question = json.dumps([reader, str(readable(path).absolute()), fact, TIMEOUT_S]).encode()
    command = [sys.executable, "-P", str(Path(__file__).with_name("binary_readers.py"))]
    pipe, quiet = subprocess.PIPE, subprocess.DEVNULL
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=quiet, process_group=0) as process:
        try:
            said = process.communicate(question, TIMEOUT_S)[0]
        except subprocess.TimeoutExpired:
            raise ValueError(f"it takes more than {TIMEOUT_S} s") from None
        finally:
            if process.returncode is None:
                with suppress(ProcessLookupError):
                    os.killpg(process.pid, signal.SIGKILL)  # With the ffmpeg or tesseract that it started.
    if process.returncode:
        raise ValueError("its reader crashed")
    if "error" in (answer := json.loads(said)):
        raise ValueError(answer["error"])
    return answer["value"]


def zip_members(path: Path) -> dict[str, bytes]:
    """Read a zip file's members in natural order, so that slide10 follows slide9."""
    with zipfile.ZipFile(path) as archive:
        if sum(member.file_size for member in archive.infolist()) > MAX_FILE_BYTES:
            raise ValueError(f"it unpacks to more than {MAX_FILE_BYTES // 2**20} MB")
        names = sorted(archive.namelist(), key=lambda name: re.sub(r"\d+", lambda n: n[0].zfill(9), name))
        return {name: archive.read(name) for name in names}


def raw_text(path: Path) -> str:
    if path.is_file() and zipfile.is_zipfile(path):
        return "\n".join(f"{name}\n{_decoded(data)}" for name, data in zip_members(path).items())
    if method := _COMPRESSED.get(path.suffix.lower()):
        with method.open(readable(path)) as file:
            if len(data := file.read(MAX_FILE_BYTES + 1)) > MAX_FILE_BYTES:
                raise ValueError(f"it unpacks to more than {MAX_FILE_BYTES // 2**20} MB")
        return _decoded(data)
    return _decoded(read_bytes(path))


def visible_text(path: Path) -> str:
    ending = path.suffix.lower()
    if ending in _MARKUP:
        return _without_markup(read_bytes(path))
    if ending == ".pdf":
        return str(read_apart("pdf", path, "text"))
    if ending == ".xlsx":
        sheets = workbook_cells(path).items()
        return "\n".join("\n".join([name, *map(str, cells.values())]) for name, cells in sheets)
    if pattern := _TEXT_PARTS.get(ending):
        parts = zip_members(path).items()
        return "\n".join(_without_markup(data) for name, data in parts if re.fullmatch(pattern, name))
    return raw_text(path)


def workbook_cells(path: Path) -> dict[str, dict[str, str | int | float]]:
    """Each sheet's cells by address. A formula with no stored value gives its own text."""
    parts = zip_members(path)
    strings = ElementTree.fromstring(parts.get("xl/sharedStrings.xml", b"<none/>"))
    shared = ["".join(item.itertext()) for item in strings]
    links = ElementTree.fromstring(parts["xl/_rels/workbook.xml.rels"])
    targets = {link.attrib["Id"]: link.attrib["Target"].lstrip("/").removeprefix("xl/") for link in links}
    sheets = {}
    for sheet in ElementTree.fromstring(parts["xl/workbook.xml"]).iterfind(".//{*}sheet"):
        link = next(value for name, value in sheet.attrib.items() if name.endswith("}id"))
        cells = ElementTree.fromstring(parts[f"xl/{targets[link]}"]).iterfind(".//{*}c")
        values = {cell.get("r", ""): _cell_value(cell, shared) for cell in cells}
        sheets[sheet.attrib["name"]] = {address: value for address, value in values.items() if value != ""}
    return sheets


def image_size(path: Path) -> tuple[int, int]:
    from PIL import Image, UnidentifiedImageError

    try:
        with warnings.catch_warnings(action="ignore"):  # Of a large image, though no pixel is decoded.
            return Image.open(io.BytesIO(read_bytes(path)), formats=("PNG", "JPEG", "GIF", "WEBP")).size
    except UnidentifiedImageError:
        raise ValueError("it is not a PNG, JPEG, GIF or WebP image") from None
    except Image.DecompressionBombError:
        raise ValueError("it has too many pixels") from None


@contextmanager
def database(path: Path) -> Iterator[sqlite3.Connection]:
    """A connection to an SQLite file, or to a copy where opening it would touch its log."""
    with tempfile.TemporaryDirectory() as folder:
        log = path.with_name(f"{path.name}-wal")
        if log.is_file() and not log.is_symlink() and log.stat().st_size:
            shutil.copy(log, folder)
            address = Path(shutil.copy(path, folder)).as_uri()
        else:
            address = f"{path.absolute().as_uri()}?immutable=1"
        with closing(sqlite3.connect(address, uri=True)) as connection:
            connection.text_factory = _decoded
            yield connection


def query(path: Path, sql: str) -> Any:
    """Run a read-only query. It gives one value as itself, one column as a list, or else a list of rows."""
    rows = read_apart("rows", path, sql) if _needs_duckdb(path) else _sqlite_rows(path, sql)
    if rows and len(rows[0]) == 1:
        return rows[0][0] if len(rows) == 1 else [row[0] for row in rows]
    return rows


def is_duckdb(path: Path) -> bool:
    if path.is_symlink() or not path.is_file():
        return False
    with path.open("rb") as file:
        return file.read(12)[8:] == b"DUCK"


def _needs_duckdb(path: Path) -> bool:
    return path.suffix.lower() in (".parquet", ".csv") or is_duckdb(path)


def _sqlite_rows(path: Path, sql: str) -> list[list[Any]]:
    def authorize(action: int, name: str | None, *_: object) -> int:
        describes = action == sqlite3.SQLITE_PRAGMA and name in ("table_info", "index_list", "index_info")
        # SQLite asks to update its schema when a statement first uses a table-valued function.
        internal = action == sqlite3.SQLITE_UPDATE and name == "sqlite_master"
        return sqlite3.SQLITE_OK if action in _READ_ONLY or describes or internal else sqlite3.SQLITE_DENY

    with database(path) as connection:
        deadline = time.monotonic() + TIMEOUT_S
        connection.set_authorizer(authorize)
        connection.setlimit(sqlite3.SQLITE_LIMIT_LENGTH, 2**24)
        connection.set_progress_handler(lambda: time.monotonic() > deadline, 100_000)
        found = connection.execute(sql).fetchmany(100_000)
    return [[value.hex() if isinstance(value, bytes) else value for value in row] for row in found]


def git(repository: Path, *arguments: str) -> str:
    """Runs git without the repository's own settings and hooks, which could name programs."""
    real = repository.absolute() / ".git"
    parts = [real / name for name in ("objects", "refs", "packed-refs", "index", "info", "HEAD")]
    if not real.is_dir() or any(part.is_symlink() for part in (real, *parts)):
        raise ValueError("it is not a git repository")
    with tempfile.TemporaryDirectory() as folder:
        shutil.copy(parts.pop(), folder)
        for part in filter(Path.exists, parts):
            Path(folder, part.name).symlink_to(part)
        environment = {"PATH": os.environ.get("PATH", os.defpath), "GIT_CONFIG_NOSYSTEM": "1"}
        command = ["git", "--no-optional-locks", "-c", "core.quotePath=false", f"--git-dir={folder}"]
        done = subprocess.run(
            [*command, "--work-tree=.", *arguments],
            cwd=repository,
            env=environment,
            capture_output=True,
            timeout=TIMEOUT_S,
            check=False,
        )
    if done.returncode:
        raise ValueError(_decoded(done.stderr).strip().split("\n")[0])
    return _decoded(done.stdout)


def _decoded(data: bytes) -> str:
    return data.decode("utf-8-sig", errors="replace")


def _cell_value(cell: ElementTree.Element, shared: list[str]) -> str | int | float:
    value, formula = cell.findtext("{*}v"), cell.findtext("{*}f")
    if not value:
        return f"={formula}" if formula else "".join(cell.itertext())
    if cell.get("t", "n") == "n":
        return int(value) if value.lstrip("-").isdigit() else float(value)
    return shared[int(value)] if cell.get("t") == "s" else value


class _TextCollector(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.pieces: list[str] = []

    def handle_starttag(self, tag: str, attrs: object) -> None:
        self.handle_endtag(tag)

    def handle_endtag(self, tag: str) -> None:
        if not _INLINE.fullmatch(tag) and self.pieces[-1:] != ["\n"]:
            self.pieces.append("\n")

    def handle_data(self, data: str) -> None:
        if self.cdata_elem not in ("script", "style"):
            self.pieces.append(data)


def _without_markup(data: bytes) -> str:
    collector = _TextCollector()
    collector.feed(_decoded(data))
    collector.close()
    return "".join(collector.pieces)

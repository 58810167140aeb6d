"""A file's canonical content: a text that is the same for two files that differ only in their layout."""

import bz2
import gzip
import hashlib
import io
import json
import lzma
import re
import sqlite3
import tarfile
import tempfile
import zipfile
import zlib
from collections.abc import Callable
from itertools import chain
from pathlib import Path
from xml.etree import ElementTree

from peakbench.workspace import file_content

_CHROMA_RECORDS = """
    select c.name, e.embedding_id, m.key, coalesce(m.string_value, m.int_value, m.float_value, m.bool_value)
    from collections c left join segments s on s.collection = c.id
    left join embeddings e on e.segment_id = s.id left join embedding_metadata m on m.id = e.id
"""
_MAX_ROWS_LISTED = 20_000
_MAX_NESTED_ARCHIVES = 3
_DECOMPRESSORS: dict[bytes, Callable[[Path], io.BufferedIOBase]] = {
    b"\x1f\x8b": gzip.GzipFile,
    b"BZh": bz2.BZ2File,
    b"\xfd7zXZ": lzma.LZMAFile,
}
_PDF_STAMPS = re.compile(rb"/(?:Creation|Mod)Date ?\([^)]*\)|/ID\s*\[[^\]]*\]")


def canonical_file(path: Path, depth: int = 0) -> str | None:
    """The canonical text, or None for bytes in no format that is known here."""
    try:
        with path.open("rb") as file:
            opening = file.read(512)
        if opening.startswith(b"SQLite format 3\0"):
            return _canonical_database(path)
        if opening.startswith(b"PK") and zipfile.is_zipfile(path):
            return _canonical_archive(path, depth) if depth < _MAX_NESTED_ARCHIVES else None
        if _is_packed(opening):
            return _canonical_packed(path, opening, depth + 1) if depth < _MAX_NESTED_ARCHIVES else None
        if opening.startswith(b"%PDF"):
            return _digest(_PDF_STAMPS.sub(b"", file_content.read_bytes(path)))
        return _canonical_text(path.name, file_content.read_bytes(path))
    except (*file_content.UNREADABLE, EOFError, lzma.LZMAError, tarfile.TarError, zlib.error):
        return None


def canonical_repository(repository: Path) -> str | None:
    """The history and the staged files. Commit ids hold the time, and the index holds file times."""
    try:
        lines = [(repository / ".git" / "HEAD").read_text("utf-8")]
        for ref in file_content.git(repository, "for-each-ref", "--format=%(refname)").split():
            lines += [ref, file_content.git(repository, "log", "--format=%T %an %B", ref, "--")]
        return "\n".join([*lines, file_content.git(repository, "ls-files", "--stage")])
    except file_content.UNREADABLE:
        return None


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def _canonical_text(name: str, data: bytes) -> str | None:
    """The text, with the keys of JSON objects and the records of JSON Lines sorted."""
    try:
        text = data.decode()
    except UnicodeDecodeError:
        return None
    if name.endswith((".jsonl", ".ndjson")):
        return "\n".join(sorted(filter(None, text.split("\n"))))
    try:
        return json.dumps(json.loads(text), sort_keys=True, indent=0) if name.endswith(".json") else text
    except ValueError:
        return text


def _canonical_database(path: Path) -> str:
    with file_content.database(path) as connection:
        schema = connection.execute("select name, type, sql from sqlite_master order by name").fetchall()
        if {"embeddings_queue", "embedding_metadata", "segments"} <= {name for name, _, _ in schema}:
            return _rows(connection, _CHROMA_RECORDS)  # Chroma's other tables record the order of writes.
        lines = []
        for name, kind, sql in schema:
            lines.append(str(sql))
            if kind == "table" and "VIRTUAL TABLE" not in sql.upper():
                quoted = name.replace('"', '""')
                lines.append(_rows(connection, f'select * from "{quoted}"'))
        return "\n".join(lines)


def _rows(connection: sqlite3.Connection, sql: str) -> str:
    """The rows, sorted. Very many are summed into one figure instead, which is quicker."""
    cursor = connection.execute(sql)
    rows = cursor.fetchmany(_MAX_ROWS_LISTED)
    if len(rows) < _MAX_ROWS_LISTED:
        return "\n".join(sorted(map(repr, rows)))
    return f"rows that sum to {sum(map(hash, chain(rows, cursor)))}"


def _canonical_archive(path: Path, depth: int) -> str:
    members = file_content.zip_members(path)
    lines: list[str] = []
    if "xl/workbook.xml" in members:
        # Strings and styles are numbered in the order of their first use, so put them in their cells.
        lines += map(repr, file_content.workbook_cells(path).items())
        members.pop("xl/sharedStrings.xml", None)
        styles = _cell_styles(members.pop("xl/styles.xml", b"<none/>"))
        for name in (name for name in members if re.fullmatch(r"xl/worksheets/[^/]+", name)):
            sheet = re.sub(rb"<v>[^<]*</v>", b"", members[name])
            members[name] = re.sub(rb' s="(\d+)"', lambda match: styles.get(match[1], match[0]), sheet)
    for name, data in members.items():
        text = _canonical_member(name, data, depth + 1)
        lines += [name, _digest(data) if text is None else text]
    return "\n".join(lines)


def _is_packed(opening: bytes) -> bool:
    return opening.startswith(tuple(_DECOMPRESSORS)) or opening[257:262] == b"ustar"


def _canonical_packed(path: Path, opening: bytes, depth: int) -> str | None:
    """What a compressed file or a tar archive holds, without the times in their headers."""
    for magic, decompressor in _DECOMPRESSORS.items():
        if opening.startswith(magic):
            with decompressor(path) as file:
                data = file.read(file_content.MAX_FILE_BYTES)
                return None if file.read(1) else _canonical_member(path.stem, data, depth) or _digest(data)
    lines = []
    with tarfile.open(fileobj=io.BytesIO(file_content.read_bytes(path)), mode="r:") as archive:
        for member in sorted(archive, key=lambda member: member.name):
            content = archive.extractfile(member) if member.isreg() else None
            data = content.read(file_content.MAX_FILE_BYTES) if content else member.linkname.encode()
            lines += [member.name, _canonical_member(member.name, data, depth) or _digest(data)]
    return "\n".join(lines)


def _canonical_member(name: str, data: bytes, depth: int) -> str | None:
    """Opens nested archives too, whose timestamps would make every change to them pass for noise."""
    if not data.startswith((b"PK\3\4", b"%PDF", b"SQLite format 3\0")) and not _is_packed(data):
        return _canonical_text(name, data)
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, "member")).write_bytes(data)
        return canonical_file(path, depth)


def _cell_styles(sheet: bytes) -> dict[bytes, bytes]:
    root = ElementTree.fromstring(sheet)
    formats = {item.get("numFmtId"): item.get("formatCode") for item in root.iterfind(".//{*}numFmt")}
    styles = {}
    for number, style in enumerate(root.iterfind("{*}cellXfs/{*}xf")):
        parts = list(style)
        for kind in ("font", "fill", "border"):
            parts += root.findall(f"{{*}}{kind}s/*")[int(style.get(f"{kind}Id", 0)) :][:1]
        code = str(formats.get(style.get("numFmtId"), style.get("numFmtId"))).encode()
        digest = _digest(b"".join([code, *map(ElementTree.tostring, parts)]))
        styles[b"%d" % number] = f" style={digest[:8]}".encode()
    return styles

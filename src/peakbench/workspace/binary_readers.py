"""Reads PDF, Parquet, DuckDB, images and media for checks.

Their parsers may crash or hang on a damaged file, so `file_content.read_apart` runs this module as a program.
"""

import io
import json
import os
import re
import signal
import subprocess
import sys
from pathlib import Path
from typing import Any

_IMAGE_FORMATS = ("PNG", "JPEG", "GIF", "WEBP", "TIFF", "BMP")
# Playlists and concatenations are left out, since they name other files and addresses.
_MEDIA_ONLY = (
    "-protocol_whitelist",
    "file",
    "-format_whitelist",
    "mov,matroska,avi,wav,mp3,flac,ogg,aac,gif",
)
_THUMBNAIL = (64, 64)
MAX_ROWS = 100_000


def read_pdf(path: Path, fact: str) -> str | int:
    import pypdfium2

    document = pypdfium2.PdfDocument(path)
    if fact == "pages":
        return len(document)
    numbers = range(len(document)) if fact == "text" else [int(fact.removeprefix("page ")) - 1]
    if numbers and numbers[-1] >= len(document):
        raise ValueError(f"it ends with page {len(document)}")
    return "\n".join(document[number].get_textpage().get_text_bounded() for number in numbers)


def read_rows(path: Path, sql: str) -> list[Any]:
    """Queries a DuckDB file, or a Parquet or CSV file as the table `data`. No other file can be reached."""
    import duckdb

    reader = {".parquet": "read_parquet", ".csv": "read_csv"}.get(path.suffix.lower())
    settings: dict[str, Any] = {"memory_limit": "1GB", "temp_directory": "", "threads": 2}
    settings |= {"autoinstall_known_extensions": False, "autoload_known_extensions": False}
    connection = duckdb.connect(":memory:" if reader else path, read_only=not reader, config=settings)
    connection.execute("set allowed_paths = ?", [[str(path)]])
    connection.execute("set enable_external_access = false; set lock_configuration = true")
    if reader:
        getattr(connection, reader)(str(path)).create_view("data")
    if [one.type for one in connection.extract_statements(sql)] != [duckdb.StatementType.SELECT]:
        raise ValueError("only one query that reads is allowed")
    return connection.execute(sql).fetchmany(MAX_ROWS)


def read_image(path: Path, fact: str) -> Any:
    from PIL import Image, ImageStat

    image = Image.open(path, formats=_IMAGE_FORMATS)
    if fact in ("width", "height", "format"):
        return getattr(image, fact)
    if fact == "frames":
        return getattr(image, "n_frames", 1)
    colours = image.convert("RGB")
    if fact == "text":  # Given a file that is no image, tesseract would take it for a list of files.
        colours.save(plain := io.BytesIO(), "PPM")
        return _run("tesseract", "stdin", "stdout", data=plain.getvalue()).stdout.decode(errors="replace")
    if fact.startswith("likeness "):
        return _likeness(colours, Image.open(fact.removeprefix("likeness "), formats=_IMAGE_FORMATS))
    if fact == "colours":
        return len(colours.getcolors(2**16) or range(2**16))
    colours.thumbnail((512, 512))
    if fact == "saturation":
        return round(ImageStat.Stat(colours.convert("HSV")).mean[1] / 255, 3)
    return round(ImageStat.Stat(colours.convert("L")).mean[0] / 255, 3)


def _likeness(*images: Any) -> float:
    """The correlation of two images' grey thumbnails. It is 0 if either is blank."""
    from statistics import StatisticsError, correlation

    try:
        return round(correlation(*(list(one.convert("L").resize(_THUMBNAIL).tobytes()) for one in images)), 3)
    except StatisticsError:
        return 0


def read_media(path: Path, fact: str) -> Any:
    source = (*_MEDIA_ONLY, "-i", f"file:{path}")
    if fact in ("loudness", "peak"):
        measure = ("-map", "0:a:0", "-af", "ebur128=peak=sample:framelog=verbose", "-f", "null", "-")
        said = _run("ffmpeg", "-nostdin", "-nostats", *source, *measure).stderr.decode(errors="replace")
        level = re.findall(r"I: +(\S+) LUFS" if fact == "loudness" else r"Peak: +(\S+) dBFS", said)[-1]
        return max(float(level), -100)  # Silence peaks at minus infinity.
    shown = ("-v", "error", "-of", "json", "-show_format", "-show_streams")
    found = json.loads(_run("ffprobe", *shown, *source).stdout)
    if fact == "duration":
        return float(found["format"]["duration"])
    if fact == "streams":
        return [stream["codec_type"] for stream in found["streams"]]
    if fact == "tags":
        return found["format"].get("tags", {})
    kind = "audio" if fact in ("audio_codec", "sample_rate", "channels") else "video"
    if not (stream := next((one for one in found["streams"] if one["codec_type"] == kind), None)):
        raise ValueError(f"it has no {kind}")
    if fact == "frame_rate":
        frames, seconds = map(int, stream["avg_frame_rate"].split("/"))
        return round(frames / seconds, 3)
    return stream["codec_name"] if fact.endswith("_codec") else int(stream[fact])


def _run(*command: str, data: bytes = b"") -> subprocess.CompletedProcess[bytes]:
    done = subprocess.run(command, input=data, capture_output=True, check=False)
    if done.returncode:
        raise ValueError(done.stderr.decode(errors="replace").strip().rpartition("\n")[2])
    return done


def _plain(value: object) -> object:
    """Turns what a query gives, and JSON lacks, into a number or text."""
    if isinstance(value, bytes):
        return value.hex()
    return float(value) if hasattr(value, "__float__") else str(value)


def main() -> None:
    reader, path, fact, seconds = json.load(sys.stdin)
    signal.alarm(int(seconds) + 5)  # In case the caller is killed.
    os.environ["OMP_THREAD_LIMIT"] = "1"  # On a busy machine tesseract's threads slow it many times.
    readers = {"pdf": read_pdf, "rows": read_rows, "image": read_image, "media": read_media}
    try:
        answer = {"value": readers[reader](Path(path), fact)}
    except Exception as error:  # Each library has errors of its own.
        answer = {"error": str(error).replace(path, Path(path).name).partition("\n")[0] or repr(error)}
    json.dump(answer, sys.stdout, default=_plain)


if __name__ == "__main__":
    main()

"""What the gate keeps between runs. All of it can be found out again, so a fault here stops nothing."""

import json
import logging
from pathlib import Path
from typing import Any

from peakbench.core.storage import cache_folder, fingerprint, write_json

FORMAT = 1
log = logging.getLogger(__name__)


def place_for(topic: str, key: object) -> Path:
    return cache_folder("gate") / f"{topic}-{fingerprint(key)}.json"


def recall(path: Path, version: int = FORMAT) -> dict[str, Any]:
    """What a file holds, or nothing if it is missing, damaged or of another format."""
    try:
        data = json.loads(path.read_bytes())
    except (OSError, ValueError):
        return {}
    return data if isinstance(data, dict) and data.get("format") == version else {}


def remember(path: Path, data: dict[str, Any]) -> None:
    try:
        write_json(path, {"format": FORMAT, **data})
    except OSError as error:
        log.warning("what was learned cannot be kept in %s: %s", path.parent, error.strerror)

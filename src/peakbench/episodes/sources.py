"""Where a run's episodes come from: the shipped set, the user's files, or a draw from a suite."""

import json
import re
from collections.abc import Sequence
from pathlib import Path

from peakbench.core.documents import read_document, validate
from peakbench.core.errors import InputError
from peakbench.core.storage import fingerprint, write_atomically
from peakbench.episodes.episode import Episode
from peakbench.episodes.generator import Generator
from peakbench.workflow.profiles import CURVES_FILE, read_profiles
from peakbench.workflow.suite import (
    SHIPPED_SUITE,
    claim_id,
    load_suite,
    suite_named,
    workflow_files,
    workflow_path,
)

SHIPPED_EPISODES = SHIPPED_SUITE.with_name("episodes")
DEFAULT_COUNT = 105
DEFAULT_REAL_COUNT = 7


def find_episodes(source: Path | None, count: int | None, seed: int, real_cores: int | None) -> list[Episode]:
    """Reads or draws the episodes. Of files, `count` takes a seeded sample."""
    if source is None and real_cores:
        source = Path("heavy")
    path = suite_named(source) if source else SHIPPED_EPISODES
    files = workflow_files(path) if path.is_dir() else [path] if path.exists() else []
    first = read_document(files[0]) if files else None
    if isinstance(first, dict) and "arrivals" in first:
        episodes = _read_episodes(files)
        drawn = {one.id for one in sorted(episodes, key=lambda one: fingerprint([seed, one.id]))[:count]}
        return [one for one in episodes if one.id in drawn]
    if path.is_file() and isinstance(first, dict) and "servers" in first and "steps" not in first:
        generator = Generator(path.name, (), read_profiles(path), real_cores)
    else:
        suite = load_suite(path)
        curves = read_profiles(path / CURVES_FILE) if (path / CURVES_FILE).is_file() else None
        generator = Generator(suite.name, suite.workflows, curves, real_cores)
    return generator.draw(count or (DEFAULT_REAL_COUNT if real_cores else DEFAULT_COUNT), seed)


def export_episodes(episodes: Sequence[Episode], folder: Path) -> None:
    """Writes a file for each episode. Refuses to overwrite one that differs, or to mix two sets."""
    if folder.exists() and not folder.is_dir():
        raise InputError(f"--export {folder}: this is a file, and episodes need a folder")
    texts = {workflow_path(folder, episode.id): _as_text(episode) for episode in episodes}
    for file in workflow_files(folder) if folder.exists() else ():
        if file not in texts or file.read_bytes() != texts[file].encode():
            raise InputError(f"{file} would be overwritten or mixed in; export to an empty folder")
    for file, text in texts.items():
        write_atomically(file, text)


def _read_episodes(files: Sequence[Path]) -> list[Episode]:
    origins: dict[str, Path] = {}
    episodes = []
    for file in files:
        data = read_document(file)
        if isinstance(data, dict) and data.get("id") is None:
            data["id"] = file.stem
        episodes.append(validate(Episode, data, file))
        claim_id(origins, episodes[-1].id, file)
    return episodes


def _as_text(episode: Episode) -> str:
    """JSON with a line for each step, which is a third of the size of indented JSON."""
    text = json.dumps(episode.to_data(), ensure_ascii=False)
    return re.sub(r'(?=\{"workflow": |\{"at_s": |"\w+": \{"(?:server|tool)": )', "\n", text) + "\n"

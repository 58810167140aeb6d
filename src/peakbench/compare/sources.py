"""Sort the paths given to `compare` by what they hold, and read their trials."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from unicodedata import normalize

from peakbench.compare.csv_trials import read_sheet
from peakbench.compare.harbor import RESULT, read_harbor_trial, trial_folders
from peakbench.compare.live_runs import read_live_runs
from peakbench.compare.pair import LoadedTrials, TrialOutcome
from peakbench.core.errors import InputError
from peakbench.core.grouping import grouped
from peakbench.core.storage import distinct
from peakbench.live.store import MANIFEST, LiveRun


@dataclass(frozen=True)
class Sources:
    """The places that hold trials. Each is listed once, however many of the paths lead to it."""

    live_runs: list[LiveRun]
    harbor_trials: list[Path]
    sheets: list[Path]

    @classmethod
    def find(cls, paths: Iterable[Path]) -> "Sources":
        runs: list[Path] = []
        trials: list[Path] = []
        sheets: list[Path] = []
        for given in paths:
            path = given.parent if given.name in (RESULT, MANIFEST) and given.is_file() else given
            if not path.is_dir():
                sheets.append(path)
            elif LiveRun(path).started:
                runs.append(path)
            elif found := trial_folders(path):
                trials += found
            elif (path / "run.json").exists():
                raise InputError(f"{path}: this is a run of `peakbench run`; `peakbench report` shows it")
            else:
                raise InputError(f"{path}: it holds no Harbor trial or live run; name a CSV file itself")
        return cls(list(map(LiveRun, distinct(runs))), distinct(trials), distinct(sheets))

    def read(self) -> LoadedTrials:
        loaded = read_live_runs(self.live_runs)
        finished = [folder for folder in self.harbor_trials if (folder / RESULT).exists()]
        loaded.outcomes += map(read_harbor_trial, finished)
        if running := len(self.harbor_trials) - len(finished):
            loaded.notes.append(f"Harbor trials with no {RESULT} yet are left out: {running:,}")
        for sheet in map(read_sheet, self.sheets):
            loaded.outcomes += sheet.outcomes
            loaded.notes += sheet.notes
        loaded.notes += _similar_names(loaded.outcomes)
        return loaded


def _similar_names(outcomes: Sequence[TrialOutcome]) -> Iterator[str]:
    """Point out names that a spreadsheet may have respelt. They may really differ, so stay apart."""
    for part in ("harness", "model", "task"):
        names = sorted({getattr(one, part) for one in outcomes})
        for similar in grouped(names, lambda name: normalize("NFKC", name).casefold().rstrip(".")).values():
            if len(similar) > 1:
                yield f"In the column {part}, {' and '.join(map(repr, similar))} are counted apart."

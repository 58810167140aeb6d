"""What an agent is asked, and how much it is told."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from peakbench.core.errors import InputError, suggestion

POLICY = "policy"
"""The setting shown for a classical policy, which reads the true figures and is asked nothing."""

KINDS = ("plan", "blind", "durations", "cpu-memory", "full", "rasc", "history")
DEFAULT_SETTINGS = ("plan", "blind", "rasc")
STUDY_SETTINGS = (*KINDS, "rasc-noise10", "rasc-noise25", "rasc-noise50")
_WITHOUT_FIGURES = ("plan", "blind")
_NAME = re.compile(r"(?P<kind>.*?)(?:-noise(?P<percent>[0-9]{1,3}))?", re.DOTALL)


@dataclass(frozen=True)
class Setting:
    kind: str
    noise_percent: int = 0

    @classmethod
    def parse(cls, name: str) -> "Setting":
        """Reads a name such as `rasc`, or one with noise, such as `rasc-noise25`."""
        match = _NAME.fullmatch(name.strip().lower())
        if not match or match["kind"] not in KINDS:
            raise InputError(f"unknown setting {name!r}{suggestion(name, STUDY_SETTINGS)}")
        setting = cls(match["kind"], int(match["percent"] or 0))
        if setting.noise_percent > 100 or (setting.noise_percent and setting.kind in _WITHOUT_FIGURES):
            raise InputError(
                f"setting {name!r}: noise is at most 100%, and needs a setting that shows figures"
            )
        return setting

    @property
    def name(self) -> str:
        return f"{self.kind}-noise{self.noise_percent}" if self.noise_percent else self.kind

    @property
    def asked_once(self) -> bool:
        """Whether its prompt is the same on every machine."""
        return self.kind in (*_WITHOUT_FIGURES, "durations")


def choose_settings(names: Sequence[str] = (), noise: Sequence[float | str] = ()) -> tuple[Setting, ...]:
    """Reads the settings named. Each that shows figures is repeated for every level of noise."""
    named = [Setting.parse(part) for name in names or DEFAULT_SETTINGS for part in name.split(",")]
    levels = [_percent(level) for level in noise]
    chosen = []
    for setting in named:
        noisy = levels and setting.kind not in _WITHOUT_FIGURES and not setting.noise_percent
        chosen += [Setting(setting.kind, level) for level in levels] if noisy else [setting]
    if any(levels) and all(setting.kind in _WITHOUT_FIGURES for setting in named):
        raise InputError("--noise needs a setting that shows figures, such as rasc")
    return tuple(sorted(set(chosen), key=lambda setting: (KINDS.index(setting.kind), setting.noise_percent)))


def _percent(level: float | str) -> int:
    text = str(level).strip()
    try:
        percent = float(text[:-1]) if text.endswith("%") else float(text) * 100
    except ValueError:
        percent = -1
    if not 0 <= percent <= 100 or abs(percent - round(percent)) > 1e-9:
        raise InputError(f"--noise {level}: expected a whole percentage up to 100, written as 0.25 or 25%")
    return round(percent)

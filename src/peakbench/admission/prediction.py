"""Learns what a tool's calls cost, and predicts a call's memory from the size of its input.

The method follows Sizey (arXiv:2407.16353) and Ponder (arXiv:2408.00047): a line fitted to the input's size,
a margin from the line's past errors, and no line where the size explains little.
"""

import math
from collections import Counter
from dataclasses import dataclass, field
from functools import lru_cache

MARGIN = 1.08
BRIEF_S = 1.0
"""A call that is expected to take less is brief. A tool that has never run is taken to need this long."""
_MAX_SAMPLES = 32
_MAX_TIMES = 12
_SAMPLES_TO_REPLACE_A_PRIOR = 3
_MIN_CORRELATION = 0.7
_OUTLIER_FADE = 0.7
_SMALLEST_INPUT_MB = 0.008
"""Inputs below this size count as equal, since a longer file name is not more work."""

Sample = tuple[float, float]


@dataclass
class SizeModel:
    """How much one tool's calls need of memory, or of GPU memory, above a fresh process."""

    samples: list[Sample] = field(default_factory=list)
    """The input's size and the need, in MB, oldest first."""
    provisional: bool = False
    """Whether the samples are only upper bounds, which the first clear measurement replaces."""
    reuse: float = 0
    """The share of its need that a call finds in what its process has kept from earlier calls."""

    def predict(self, input_mb: float) -> tuple[float, float]:
        """The need without `MARGIN`, and the part of it that is a guess, for an input larger than any yet."""
        return _predict(tuple(self.samples), max(input_mb, _SMALLEST_INPUT_MB))

    def learn(self, input_mb: float, least: float, most: float) -> float:
        """Records a call whose need lay between two bounds, and returns the need that it takes it to be."""
        is_clear = most - least <= 0.15 * least + 2
        if is_clear and self.provisional:
            self.samples, self.provisional = [], False
        if not self.samples:
            need, self.provisional = (least, False) if most == math.inf else (most, not is_clear)
        elif is_clear:
            need = most
        elif (need := min(max(predicted := self.predict(input_mb)[0], least), most)) == predicted:
            return need
        elif self.provisional and need < predicted:  # A tighter bound also holds for smaller inputs.
            self.samples = [one for one in self.samples if size_class(one[0]) > size_class(input_mb)]
        self.samples.append((round(max(input_mb, _SMALLEST_INPUT_MB), 4), round(need, 1)))
        if len(self.samples) > _MAX_SAMPLES:  # A run of small inputs must not push out the few large ones.
            classes = [size_class(seen) for seen, _ in self.samples]
            del self.samples[classes.index(Counter(classes).most_common(1)[0][0])]
        return need


@dataclass
class ToolModel:
    """What has been learned of one tool."""

    sizes: dict[str, SizeModel] = field(default_factory=dict)
    cpu: float | None = None
    duration_s: float | None = None
    """The longest of late."""
    times: list[Sample] = field(default_factory=list)
    """The input's size and the duration of its last calls."""

    def predict(self, resource: str, input_mb: float, prior: float | None) -> tuple[float, float] | None:
        """Like `SizeModel.predict`, with the margin. A `prior` holds until enough calls have been seen."""
        model = self.sizes.get(resource)
        if not model or not model.samples:
            return None if prior is None else (prior, 0)
        need, guess = model.predict(input_mb)
        if prior is not None and len(model.samples) < _SAMPLES_TO_REPLACE_A_PRIOR and prior > need * MARGIN:
            return prior, 0
        return need * MARGIN, guess * MARGIN

    def usual_duration_s(self, input_mb: float) -> float | None:
        """A line fitted to the last calls' inputs, or their median."""
        if not self.times:
            return None
        slope, intercept, least_s = _duration_line(tuple(self.times))
        return max(slope * input_mb + intercept, least_s)

    def learn_time(self, input_mb: float, duration_s: float, cpu: float | None) -> None:
        """`duration_s` and `cpu` rise at once and fall slowly: a call gets less CPU on a busy machine."""
        sample = round(max(input_mb, _SMALLEST_INPUT_MB), 4), round(duration_s, 2)
        self.times = [*self.times[1 - _MAX_TIMES :], sample]
        self.duration_s = round(max(duration_s, 0.8 * (self.duration_s or 0)), 3)
        if cpu is not None:
            self.cpu = round(max(cpu, 0.8 * (self.cpu or 0) + 0.2 * cpu), 3)


@dataclass
class ServerModel:
    """What is known of one server. `stated` and `priors` give figures by tool, and are not learned."""

    tools: dict[str, ToolModel] = field(default_factory=dict)
    resident: dict[str, float] = field(default_factory=dict)
    """The sizes of a fresh process."""
    startup_s: float = 0
    stated: dict[str, dict[str, float]] = field(default_factory=dict)
    """Figures that always hold, though calls may show that a size is greater."""
    priors: dict[str, dict[str, float]] = field(default_factory=dict)
    """Figures that were measured elsewhere, and hold until the tool's own calls say more."""

    def expected_s(self, tool: str, input_mb: float) -> float:
        usual_s = self.tools[tool].usual_duration_s(input_mb) if tool in self.tools else None
        return self.priors.get(tool, {}).get("duration_s", BRIEF_S) if usual_s is None else usual_s


def size_class(input_mb: float) -> int:
    """The same number for inputs that are within a factor of two at most."""
    return math.frexp(max(input_mb, _SMALLEST_INPUT_MB))[1]


@lru_cache(maxsize=256)  # A light tool that is called often has the same samples each time.
def _predict(samples: tuple[Sample, ...], size: float) -> tuple[float, float]:
    within = min(size, max(seen for seen, _ in samples))
    slope, intercept = _line(samples)
    later: Counter[int] = Counter()
    errors = []
    for seen, need in reversed(samples):
        # With a line, an error says most about inputs of its own size, and only those make it fade.
        group, nearness = (size_class(seen), min(seen / within, within / seen)) if slope else (0, 1)
        errors.append(((need - slope * seen - intercept) * math.sqrt(nearness), later[group]))
        later[group] += 1
    (worst, age), *others = sorted(errors, reverse=True)
    # Only the worst error fades: one that has recurred is no outlier.
    margin = max(0, worst * _OUTLIER_FADE**age, *(error for error, _ in others[:1]))
    smallest, its_need = min(samples)
    need = max(slope * within + intercept + margin, its_need * min(size / smallest, 1) if slope else 0)
    guess = need * (size / within - 1)
    return need + guess, guess


@lru_cache(maxsize=256)
def _duration_line(times: tuple[Sample, ...]) -> tuple[float, float, float]:
    """The slope, the intercept, and the least duration to expect."""
    return *_line(times), min(time_s for _, time_s in times) / 2


@lru_cache(maxsize=256)
def _line(samples: tuple[Sample, ...], may_drop_one: bool = True) -> tuple[float, float]:
    """The slope and intercept of a least-squares line. The slope is 0 where the size explains little."""
    sizes, needs = zip(*samples, strict=True)
    mean_size, mean_need = sum(sizes) / len(sizes), sum(needs) / len(needs)
    if max(sizes) > 1.2 * min(sizes):
        covariance = sum((size - mean_size) * (need - mean_need) for size, need in samples)
        size_spread = sum((size - mean_size) ** 2 for size in sizes)
        need_spread = sum((need - mean_need) ** 2 for need in needs)
        slope = covariance / size_spread
        if covariance > _MIN_CORRELATION * math.sqrt(size_spread * need_spread):
            return slope, mean_need - slope * mean_size
        if may_drop_one and len(samples) > 4:
            _, *others = sorted(samples, key=lambda sample: slope * sample[0] - sample[1])
            if (line := _line(tuple(others), may_drop_one=False))[0]:
                return line
    return 0, sorted(needs)[(len(needs) - 1) // 2]

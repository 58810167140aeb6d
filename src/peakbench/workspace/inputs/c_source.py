"""C source that gives an optimising compiler work, and needs no header."""

from pathlib import Path
from random import Random
from string import Template

from peakbench.workflow.inputs import Recipe

_BODIES = {
    "sum": """(const int *values, int count) {
  long total = 0;
  for (int i = 0; i < count; i++)
    if (values[i] > $number) total += values[i];
  return total;
}
""",
    "rank": """(int *values, int count) {
  for (int i = 1; i < count; i++) {
    int held = values[i], j = i;
    for (; j > 0 && values[j - 1] > held; j--) values[j] = values[j - 1];
    values[j] = held;
  }
  return count ? values[count * $number / 100] : 0;
}
""",
    "hash": """(const int *values, int count) {
  int unused = count;
  unsigned long hash = $number;
  for (int i = 0; i < count; i++) hash = (hash * 31 + values[i]) % 1000003;
  return hash;
}
""",
}


def write_c(recipe: Recipe, path: Path) -> None:
    """Names hold the seed, so files of different seeds can be linked together."""
    random = Random(recipe.seed)
    with path.open("w", encoding="utf-8", newline="") as file:
        for index in range(recipe.amount):
            verb = list(_BODIES)[index % len(_BODIES)]
            body = Template(_BODIES[verb]).substitute(number=random.randint(2, 99))
            file.write(f"long {verb}_{recipe.seed}_{index + 1}{body}\n")

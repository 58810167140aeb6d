"""Python and JavaScript modules that parse, with the small faults that linters and reviews find."""

from pathlib import Path
from random import Random
from string import Template

from peakbench.workflow.inputs import Recipe

FUNCTIONS_A_FILE = 10
_MODULES = ("orders", "billing", "stock", "shipping", "accounts", "reports", "search", "returns")
_FIELDS = ("price", "weight", "quantity", "score", "balance", "age")
_PYTHON = {
    "total": """(records, rate=$number):
    \"\"\"Add up each record's $field, with a surcharge in percent.\"\"\"
    total = 0
    for record in records:
        if record.get("$field") is not None:
            total += record["$field"] * (1 + rate / 100)
    return round(total, 2)
""",
    "filter": """(records, limit=$number):
    # TODO: make the $field limit configurable
    return [record for record in records if record["$field"] > limit]
""",
    "group": """(records):
    \"\"\"Group records into bands of $field.\"\"\"
    groups = {}
    for record in records:
        groups.setdefault(math.floor(record["$field"] / $number), []).append(record)
    return groups
""",
    "parse": """(text):
    try:
        return float(json.loads(text)["$field"])
    except Exception:
        return $number
""",
}
_JAVASCRIPT = {
    "total": """(records, rate = $number) {
  let total = 0;
  for (const record of records) {
    if (record.$field !== undefined) {
      total += record.$field * (1 + rate / 100);
    }
  }
  return Math.round(total * 100) / 100;
}
""",
    "filter": """(records, limit = $number) {
  // TODO: make the $field limit configurable
  var kept = records.filter((record) => record.$field > limit);
  return kept;
}
""",
    "group": """(records) {
  const groups = new Map();
  const unused = records.length;
  for (const record of records) {
    const band = Math.floor(record.$field / $number);
    groups.set(band, [...(groups.get(band) ?? []), record]);
  }
  return groups;
}
""",
    "parse": """(text) {
  const value = JSON.parse(text).$field;
  if (value == null) {
    return $number;
  }
  return Number(value);
}
""",
}
PYTHON_HEADER = "import json\nimport math\n"


def module_name(index: int) -> str:
    lap, place = divmod(index, len(_MODULES))
    return f"{_MODULES[place]}{lap + 1}" if lap else _MODULES[place]


def function(ending: str, index: int, random: Random) -> tuple[str, str]:
    """A function's name and source."""
    bodies = _PYTHON if ending == ".py" else _JAVASCRIPT
    verb, field = random.choice(list(bodies)), random.choice(_FIELDS)
    body = Template(bodies[verb]).substitute(field=field, number=random.randint(2, 99))
    if ending == ".py":
        return f"{verb}_{field}_{index}", f"\n\ndef {verb}_{field}_{index}{body}"
    return f"{verb}{field.title()}{index}", f"\nexport function {verb}{field.title()}{index}{body}"


def _write(recipe: Recipe, path: Path, ending: str, header: str) -> None:
    random = Random(recipe.seed)
    functions = [function(ending, index + 1, random)[1] for index in range(recipe.amount)]
    if path.suffix:
        path.write_text(header + "".join(functions), encoding="utf-8", newline="")
        return
    path.mkdir()
    for index, first in enumerate(range(0, len(functions), FUNCTIONS_A_FILE)):
        source = header + "".join(functions[first : first + FUNCTIONS_A_FILE])
        (path / f"{module_name(index)}{ending}").write_text(source, encoding="utf-8", newline="")


def write_python(recipe: Recipe, path: Path) -> None:
    _write(recipe, path, ".py", PYTHON_HEADER)


def write_javascript(recipe: Recipe, path: Path) -> None:
    _write(recipe, path, ".js", "// Helpers for the shop's records.\n")

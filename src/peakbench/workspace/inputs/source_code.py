"""Python and JavaScript source with faults for a linter to find, and a git repository of it."""

from collections.abc import Iterator
from pathlib import Path
from random import Random
from string import Template

from peakbench.core.errors import InputError
from peakbench.workflow.inputs import Recipe
from peakbench.workspace.inputs.programs import run_program
from peakbench.workspace.inputs.prose import spaced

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
_LAST_COMMIT_AT = 1_782_820_800  # Noon on 30 June 2026.
_HOURS_BETWEEN_COMMITS = 7
_SETTINGS = """[core]
\trepositoryformatversion = 0
\tbare = false
\tlogAllRefUpdates = false
[user]
\tname = Shop team
\temail = shop@example.org
"""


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


def write_repository(recipe: Recipe, path: Path) -> None:
    for branch in recipe.names:
        if branch == "main" or not branch.isprintable():
            raise InputError(f"{branch!r} cannot name a further branch")
    path.mkdir()
    run_program("git", "init", "--quiet", "--template=", "--initial-branch=main", folder=path)
    (path / ".git" / "config").write_text(_SETTINGS, encoding="utf-8")
    run_program("git", "fast-import", "--quiet", folder=path, given="".join(_history(recipe)).encode())
    # Unlike a checkout, these leave the files' times and inodes out of the index.
    run_program("git", "read-tree", "main", folder=path)
    run_program("git", "checkout-index", "--all", folder=path)


def _history(recipe: Recipe) -> Iterator[str]:
    """Write the commits in the language of git fast-import."""
    random, facts = Random(recipe.seed), spaced(recipe.facts, recipe.amount)
    modules = max(3, recipe.amount // FUNCTIONS_A_FILE)
    sources: dict[str, str] = {}
    for index in range(recipe.amount):
        module = module_name(index if index < modules else random.randrange(modules))
        name, source = function(".py", index + 1, random)
        sources[module] = sources.get(module, PYTHON_HEADER) + source
        team = random.choice(["Payments", "Platform", "Warehouse"])
        time = _LAST_COMMIT_AT - (recipe.amount - 1 - index) * _HOURS_BETWEEN_COMMITS * 3600
        yield f"commit refs/heads/main\ncommitter {team} team <{team.lower()}@example.org> {time} +0000\n"
        yield _data(f"{facts.get(index) or f'Add {name} to {module}'}\n")
        yield f"M 644 inline src/{module}.py\n{_data(sources[module])}"
        if index == 0:
            yield "M 644 inline README.md\n" + _data("# Shop\n\nHelpers for orders, billing and stock.\n")
    for branch in recipe.names:
        yield f"reset refs/heads/{branch}\nfrom refs/heads/main\n\n"


def _data(text: str) -> str:
    return f"data {len(text.encode())}\n{text}\n"

"""A git repository whose history adds one Python function a commit."""

from collections.abc import Iterator
from pathlib import Path
from random import Random

from peakbench.core.errors import InputError
from peakbench.workflow.inputs import Recipe
from peakbench.workspace.inputs.programs import run_program
from peakbench.workspace.inputs.prose import spaced
from peakbench.workspace.inputs.source_code import FUNCTIONS_A_FILE, PYTHON_HEADER, function, module_name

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

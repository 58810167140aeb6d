"""The `${...}` variables of Claude's, Cursor's and VS Code's config files."""

import os
import re
from collections.abc import Mapping
from pathlib import Path

from peakbench.core.errors import InputError
from peakbench.system.server_spec import WORKSPACE

VARIABLE = re.compile(r"\$\{([^${}]+)\}")


def known_variables(project: Path) -> dict[str, str]:
    return {
        "workspace": WORKSPACE,
        "workspaceFolder": str(project),
        "workspaceRoot": str(project),
        "workspaceFolderBasename": project.name,
        "userHome": str(Path.home()),
        "pathSeparator": os.sep,
        "/": os.sep,
    }


def expand(text: str, project: Path, input_defaults: Mapping[str, str]) -> str:
    """Leaves `${workspace}`, which is known only when the server starts."""
    known = known_variables(project)

    def value(found: re.Match[str]) -> str:
        if found[1] in known:
            return known[found[1]]
        if found[1].startswith("input:"):
            return _input(found[1].removeprefix("input:"), input_defaults)
        name, has_default, default = found[1].removeprefix("env:").partition(":-")
        if not name.isidentifier():
            raise InputError(f"{found[0]} is not a variable that peakbench can fill in; write its value")
        return (os.environ.get(name) or default) if has_default else environment_variable(name)

    return VARIABLE.sub(value, text)


def environment_variable(name: str) -> str:
    if name not in os.environ:
        raise InputError(f"the environment variable {name} is not set")
    return os.environ[name]


def input_variable(name: str) -> str:
    return "PEAKBENCH_INPUT_" + re.sub(r"\W", "_", name).upper()


def _input(name: str, defaults: Mapping[str, str]) -> str:
    """VS Code would ask for it, and keeps the answer where no other program can read it."""
    variable = input_variable(name)
    if (given := os.environ.get(variable, defaults.get(name))) is None:
        raise InputError(f"${{input:{name}}} has no value; put it in the environment variable {variable}")
    return given

"""Templates: short files that make any command line a harness."""

import os
import re
import shutil
from difflib import get_close_matches
from pathlib import Path, PurePosixPath
from typing import Annotated, Self

from pydantic import AfterValidator, BeforeValidator, model_validator

from peakbench.core.documents import read_as
from peakbench.core.errors import InputError
from peakbench.core.record import Versioned, fault_at
from peakbench.core.storage import fingerprint
from peakbench.live.harnesses.harness import PLACEHOLDERS, Harness

ENDINGS = (".yaml", ".yml", ".json")
_HERE = "{here}"


def _check_text(text: str) -> str:
    """Refuse a misspelt placeholder. Other names in braces are left for the program."""
    known = [*PLACEHOLDERS, "here"]
    for name in re.findall(r"(?<!\$)\{([\w-]+)\}", text):
        if name not in known and (close := get_close_matches(name.lower(), known, n=1, cutoff=0.75)):
            raise ValueError(f"unknown placeholder {{{name}}}; did you mean {{{close[0]}}}?")
    if "\0" in text:
        raise ValueError("this holds a NUL character")
    return text


def _check_quoted(value: object) -> object:
    if isinstance(value, dict) and len(value) == 1:  # To YAML, a bare {task} is a mapping.
        raise ValueError(f'put a placeholder in quotes, as in "{{{next(iter(value))}}}"')
    return str(value).lower() if isinstance(value, bool) else value


def _check_listed(value: object) -> object:
    if isinstance(value, str):
        raise ValueError('write a list of arguments, such as [my-agent, "{task}"]; no shell reads it')
    return value


Text = Annotated[str, BeforeValidator(_check_quoted), AfterValidator(_check_text)]


class Template(Versioned):
    name: str = ""
    """Defaults to the file's name without its ending."""
    command: Annotated[tuple[Text, ...], BeforeValidator(_check_listed)]
    env: dict[str, Text] = {}
    files: dict[str, Text] = {}
    """Texts to write in its HOME, by relative path."""
    shell: bool = True
    """Whether its model can run commands, so that it belongs in the sandbox."""

    @model_validator(mode="after")
    def _check_names(self) -> Self:
        if not self.command:
            raise fault_at(("command",), "this may not be empty")
        for name in self.env:
            if not re.fullmatch(r"[^=\0]+", name):
                raise fault_at(("env", name), "this cannot be a variable's name")
        for name in self.files:
            path = PurePosixPath(name)
            if path.is_absolute() or ".." in path.parts or not path.parts or name.startswith(("~", "{")):
                raise fault_at(("files", name), "write a path relative to HOME, which stays inside it")
        return self


def read_template(path: Path, program: Path | None = None) -> Harness:
    """Read a template's file. `program`, if given, replaces the first word of its command."""
    template, here = read_as(Template, path), path.resolve().parent

    def placed(text: str) -> str:
        return text.replace(_HERE, str(here))

    first, *rest = map(placed, template.command)
    # Not resolved, since a virtual environment's Python is a link that must be started by its own path.
    found = program or shutil.which(here / Path(first).expanduser() if os.sep in first else first)
    if found is None:
        raise InputError(f"{path}: command: there is no program {first!r}")
    return Harness(
        name=template.name or path.stem,
        command=(str(Path(found).absolute()), *rest),
        env={name: placed(value) for name, value in template.env.items()},
        files={name: placed(text) for name, text in template.files.items()},
        identity=f"template ({fingerprint(template.to_data())[:8]})",
        readable=(here,),
        has_shell=template.shell,
    )

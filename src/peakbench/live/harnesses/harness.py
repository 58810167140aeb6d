"""Defines the command that starts a harness, and reads one from a template file."""

import hashlib
import json
import os
import re
import shutil
import sys
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from difflib import get_close_matches
from pathlib import Path, PurePosixPath
from typing import Annotated, Self

from pydantic import AfterValidator, BeforeValidator, model_validator

from peakbench.core.documents import read_as
from peakbench.core.errors import InputError
from peakbench.core.record import Versioned, fault_at
from peakbench.core.storage import fingerprint, write_atomically
from peakbench.evaluation.agent_code import follow_imports
from peakbench.models.spec import Api
from peakbench.workflow.checks import Check

DUMMY_KEY = "held-by-the-relay"
PLACEHOLDERS = ("task", "mcp_url", "base_url", "model", "workspace", "home", "state")
# The variables in which an API's clients look for the address and the key, besides OpenAI's.
_VARIABLES = {
    "messages": ("ANTHROPIC_BASE_URL", "ANTHROPIC_API_KEY"),
    "gemini": ("GOOGLE_GEMINI_BASE_URL", "GEMINI_API_KEY"),
}
_QUOTING_FILES = (".json", ".jsonc", ".toml", ".yaml", ".yml")
ENDINGS = (".yaml", ".yml", ".json")
_HERE = "{here}"


@dataclass(frozen=True)
class HarnessInput:
    """What one trial gives its harness."""

    task: str
    mcp_url: str
    base_url: str
    model: str
    workspace: Path
    home: Path
    state: Path
    """A folder outside the workspace that survives an interruption."""
    checks: tuple[Check, ...] = ()
    """Given only to a harness that `reads_checks`."""

    def fill(self, text: str, escape: Callable[[str], str] = str) -> str:
        """Replace the placeholders, in one pass so that a task which holds "{model}" stays as it is."""
        pattern = rf"\{{({'|'.join(PLACEHOLDERS)})\}}"
        return re.sub(pattern, lambda found: escape(str(getattr(self, found[1]))), text)


@dataclass(frozen=True)
class Harness:
    """A program to start. `command`, `env` and `files` may hold a HarnessInput's fields, such as {task}."""

    name: str
    """The name that results show. Equal settings give equal names."""
    command: tuple[str, ...]
    env: Mapping[str, str] = field(default_factory=dict)
    files: Mapping[str, str] = field(default_factory=dict)
    """Texts to write in its HOME, by relative path."""
    identity: str = ""
    """Changes with whatever may change what it does. No local paths."""
    former_identity: str = ""
    """Its identity in release 0.1.0, if that differs. Only for resuming what that release stored."""
    readable: tuple[Path, ...] = ()
    """Folders that it must see in the sandbox even if they lie under /tmp."""
    has_shell: bool = False
    """Whether its model can run commands, so that it belongs in the sandbox."""
    shows_costs: bool = False
    """Whether the gate is to add each tool's cost to its description."""
    reads_checks: bool = False
    api: Api | None = "chat"
    """The API in which it asks its model. None is unknown."""

    def prepare(self, given: HarnessInput) -> tuple[list[str], dict[str, str]]:
        """Write its files. Return its command line, and its variables other than PATH and the like."""
        model_env = {"OPENAI_BASE_URL": given.base_url, "OPENAI_API_KEY": DUMMY_KEY}
        if self.api in _VARIABLES:  # These clients add the version to the address themselves.
            given = replace(given, base_url=given.base_url.removesuffix("/v1"))
            model_env |= zip(_VARIABLES[self.api], (given.base_url, DUMMY_KEY), strict=True)
        for path, text in self.files.items():
            escape = _within_quotes if path.endswith(_QUOTING_FILES) else str
            write_atomically(given.home / path, given.fill(text, escape))
        env = {
            "HOME": str(given.home),
            "PEAKBENCH_TASK": given.task,
            "PEAKBENCH_MCP_URL": given.mcp_url,
            "PEAKBENCH_MODEL": given.model,
            "PEAKBENCH_STATE": str(given.state),
            **model_env,
        }
        if self.reads_checks:
            env["PEAKBENCH_CHECKS"] = json.dumps([check.to_data() for check in given.checks])
        env |= {name: given.fill(value) for name, value in self.env.items()}
        return [given.fill(word) for word in self.command], env


def _within_quotes(text: str) -> str:
    """Escape text for a double-quoted string of JSON, TOML or YAML."""
    return json.dumps(text, ensure_ascii=False)[1:-1]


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
    api: Api | None = None
    """The API in which it asks its model."""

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

    def with_folder(text: str) -> str:
        return text.replace(_HERE, str(here))

    first, *rest = map(with_folder, template.command)
    # Not resolved, since a virtual environment's Python is a link that must be started by its own path.
    found = program or shutil.which(here / Path(first).expanduser() if os.sep in first else first)
    if found is None:
        raise InputError(f"{path}: command: there is no program {first!r}")
    code = [] if program else _code_digests(Path(found), template, here)  # A given program is pinned.
    return Harness(
        name=template.name or path.stem,
        command=(str(Path(found).absolute()), *rest),
        env={name: with_folder(value) for name, value in template.env.items()},
        files={name: with_folder(text) for name, text in template.files.items()},
        identity=f"template ({fingerprint([template.to_data(), code])[:8]})",
        former_identity=f"template ({fingerprint(template.to_data())[:8]})",
        readable=(here,),
        has_shell=template.shell,
        api=template.api,
    )


def _code_digests(program: Path, template: Template, here: Path) -> list[str]:
    """Digest the program, the files that the template names, and the user's modules that these import."""
    texts = " ".join([*template.command, *template.env.values(), *template.files.values()])
    named = [word.replace(_HERE, str(here)) for word in template.command if os.sep in word]
    named += [f"{here}{rest}" for rest in re.findall(rf"{_HERE}(/[^\s\"':,]+)", texts)]
    files = {program, *(Path(name) for name in named if os.path.isabs(name) and os.path.isfile(name))}  # noqa: PTH113, PTH117
    for script in [file for file in files if file.suffix == ".py"]:
        sys.path.insert(0, str(script.parent))  # As Python does for a script.
        try:
            files.update(follow_imports({"__main__": script})[0].values())
        finally:
            sys.path.remove(str(script.parent))
    return sorted(hashlib.sha256(file.read_bytes()).hexdigest() for file in files)

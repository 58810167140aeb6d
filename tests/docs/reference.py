"""Writes docs/commands.md from the command line's own definitions: python -m tests.docs.reference"""

import inspect
import re
from typing import get_type_hints

from typer.main import get_command

from peakbench.cli.main import make_app
from tests.support import ROOT

PAGE = ROOT / "docs/commands.md"
CLI = get_command(make_app())
_OPENING = """\
# Commands

This page is what `--help` prints, and is written by `python -m tests.docs.reference`.
In a clone, `python3 start` stands for `peakbench`. `peakbench --version` shows the version, and every
command takes `--verbose`, which logs what it is doing to standard error.

The exit status is 0 when done, 1 when something is unscored or has failed, and 2 for bad input.
"""
_TOPICS = {
    "run": "running",
    "report": "report",
    "explain": "metrics",
    "prompts": "running",
    "score": "metrics",
    "schedule": "metrics",
    "suite": "workflows",
    "import": "importing",
    **dict.fromkeys(["episodes", "play"], "episodes"),
    "servers": "catalogue",
    "profile": "profiling",
    "build": "building",
    "synthesize": "synthesizing",
    "execute": "executing",
    "gate": "gate",
    "adopt": "gate",
    **dict.fromkeys(["wrap", "admit", "budget", "top"], "machine"),
    "live": "live",
    "compare": "comparing",
    "harnesses": "harnesses",
}


def every_command(group=CLI, words=()):
    for word, command in getattr(group, "commands", {}).items():
        yield (*words, word), command
        yield from every_command(command, (*words, word))


def reference():
    commands = {" ".join(words): command for words, command in every_command()}
    index = [
        (f"[`{name}`](#{name.replace(' ', '-')})", _paragraphs(command)[0], f"[{topic}]({topic}.md)")
        for name, command in commands.items()
        for topic in [_TOPICS[name.split()[0]]]
    ]
    sections = [_section(name, command) for name, command in commands.items()]
    return "\n".join([_OPENING, _table(("Command", "What it does", "More in"), index), *sections])


def _section(name, command):
    needed = [each for each in command.params if each.required or each.param_type_name == "argument"]
    written = {each.name: _written(each, command) for each in command.params}
    usage = [written[each.name] if each.required else f"[{written[each.name]}]" for each in needed]
    usage += ["[OPTIONS]"] * (len(needed) < len(command.params))
    parts = [f"## {name}", f"    {' '.join(['peakbench', name, *usage])}", *_paragraphs(command)]
    rows = [(f"`{written[each.name]}`", _meaning(each)) for each in command.params]
    return "\n\n".join(parts) + "\n" + (f"\n{_table(('Takes', 'Meaning'), rows)}" if rows else "")


def _written(parameter, command):
    if parameter.param_type_name == "argument":
        return (parameter.metavar or parameter.name.upper()).replace("[", "").replace("]", "")
    if parameter.is_flag:
        return parameter.opts[0]
    choices = get_type_hints(inspect.unwrap(command.callback))[parameter.name]
    return f"{parameter.opts[0]} {parameter.metavar or '|'.join(choices)}"


def _meaning(parameter):
    default = getattr(parameter.default, "value", parameter.default)
    has_default = default is not False and default not in (None, "")
    return _plain(parameter.help) + (f" Default: `{default}`." if has_default else "")


def _paragraphs(command):
    return [_plain(" ".join(part.split())) for part in inspect.cleandoc(command.help).split("\n\n")]


def _plain(text):
    """Markdown would take these for markup."""
    return re.sub(r"([*<])", r"\\\1", text)


def _table(header, rows):
    lines = ["| " + " | ".join(cell.replace("|", r"\|") for cell in row) + " |" for row in (header, *rows)]
    return "\n".join([lines[0], "|---" * len(header) + "|", *lines[1:]]) + "\n"


if __name__ == "__main__":
    PAGE.write_text(reference(), encoding="utf-8")

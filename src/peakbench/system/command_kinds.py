"""Tells a command's project and its kind, such as `cargo build`, under which its cost is learned.

A kind holds only the names of programs, their subcommands and scripts, so that no argument is ever stored.
"""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby, takewhile
from pathlib import Path
from typing import NamedTuple

OWN_KINDS = ("peakbench wrap", "peakbench admit", "peakbench top", "peakbench budget", "peakbench-shell")
"""These draw on the budget themselves, or need none of it."""
_SHELL_SETUP = ": [ [[ . source cd pwd true false test export set unset unalias shopt setopt trap exit"
_LIGHT = f"""
    {_SHELL_SETUP} echo printf read wait sleep ls cat head tail wc grep rg find fd sed awk cut tr uniq diff
    stat file which type command date basename dirname mkdir rm mv cp ln touch chmod tee git gh ps kill jq
    curl whoami uname
""".split()
_SHELLS = ("sh", "bash", "zsh", "dash")
_KEYWORDS = ("if", "then", "elif", "else", "while", "until", "do", "!", "{")
_NO_PROGRAMS = ("for", "in", "case", "done", "fi", "esac", "}", "break", "continue", "return", "local")
_LAUNCHERS = ("env", "exec", "builtin", "time", "timeout", "nice", "nohup", "sudo", "xargs", "npx", "uvx")
_RUNNERS = ("uv run", "poetry run", "pipenv run", "bundle exec", "pnpm exec", "npm exec")
_WITH_SUBCOMMANDS = (
    "cargo go npm pnpm yarn bun deno make just gradle gradlew mvn dotnet swift docker uv pip bazel"
)
_INTERPRETER = re.compile(r"(python|node|ruby|perl)[\d.]*")
_WITHOUT_VALUE = re.compile(
    r"-[elqvxy]+|-j\d*|--(yes|frozen|locked|quiet|offline|)|[\w-]+=.*|[\d.]+[smhd]?", re.S
)
"""The settings and options that are known to leave the next word free to be a program or a subcommand."""
_SUBCOMMAND = re.compile(r"[a-z][a-z:_-]{0,23}")
_HIDDEN_WORK = re.compile(r"\$\(|`|^--?exec(dir)?$")
_NAME = re.compile(r"[A-Za-z_][\w.:+-]{0,39}")
_OPERATOR, _REDIRECTION = re.compile(r"[();<>|&\n]+"), re.compile(r"&?[<>]+[&|]?")
_QUOTED = re.compile(r"""\\(.?)|'([^']*)'?|"((?:[^"\\]+|\\.?)*)"?""", re.S)
"""A quote may stay open, since the text may have been cut."""
_TOKEN = re.compile(rf"""#[^\n]*|{_OPERATOR.pattern}|(?:[^ \t\r\n();<>|&'"\\]+|{_QUOTED.pattern})+""", re.S)
_HERE_DOCUMENT = re.compile(r"""(?<!<)<<-? *(['"]?)(\w+)\1([^\n]*)\n.*?^\t*\2$""", re.S | re.M)
_MAX_PROGRAMS, _MAX_DEPTH, _MAX_SCRIPT_LENGTH = 3, 5, 20_000


class CommandKind(NamedTuple):
    project: Path
    name: str
    is_light: bool
    """Whether it runs only programs that seldom take much, such as `ls` and `git`."""


def kind_of(words: list[str], folder: Path) -> CommandKind:
    """Name a command by the programs in it that do the work, through any shells and launchers around them."""
    name, is_light, entered = _describe(_simple_commands(words))
    return CommandKind(_project_of(folder.joinpath(*entered)), name, is_light)


def kind_of_script(script: str) -> str:
    """Name the kind of a line of shell text, without looking at any folder."""
    return _describe(command for words in _split(script) for command in _simple_commands(words, 1))[0]


def _describe(commands: Iterable[list[str]]) -> tuple[str, bool, list[str]]:
    """Return the kind's name, whether it is light, and the folders that are entered before the work."""
    entered: list[str] = []
    heavy: list[str] = []
    light: list[str] = []
    for command in commands:
        program = _file_name(command[0])
        if program == "cd" and command[1:] and not heavy:
            entered.append(command[-1])
        if program in _LIGHT and _NAME.fullmatch(program) and any(map(_HIDDEN_WORK.search, command)):
            heavy.append(program)
        elif program in _LIGHT or not command[0].strip(".") or {"--version", "--help"} & set(command[1:2]):
            light.append(program if program in _LIGHT else "help")
        elif _NAME.fullmatch(program):
            heavy.append(_name(program, command[1:]))
    names = (
        list(dict.fromkeys(heavy))[:_MAX_PROGRAMS]
        or [one for one in light if one not in _SHELL_SETUP.split()][:1]
    )
    return " + ".join(names) or "shell", bool(light) and not heavy, entered


def _file_name(word: str) -> str:
    return word.rstrip("/").rpartition("/")[2] if word != "." else ""


def _name(program: str, arguments: list[str]) -> str:
    if interpreter := _INTERPRETER.fullmatch(program):
        if "-m" in arguments[:-1] and _NAME.fullmatch(module := arguments[arguments.index("-m") + 1]):
            return _name(module, arguments[arguments.index("-m") + 2 :])
        script = next((_file_name(word) for word in arguments if not word.startswith("-")), "")
        is_script = _NAME.fullmatch(script) and script.endswith((".py", "js", ".ts", ".rb", ".pl"))
        return f"{interpreter[1]} {script}" if is_script else interpreter[1]
    if program not in (*_WITH_SUBCOMMANDS.split(), "peakbench"):
        return program
    plain = [word for word in arguments if not _WITHOUT_VALUE.fullmatch(word)]
    is_script = program in ("npm", "pnpm", "yarn", "bun") and plain[:1] == ["run"]
    return " ".join([program, *takewhile(_SUBCOMMAND.fullmatch, plain[: 1 + is_script])])


def _simple_commands(words: list[str], depth: int = 0) -> Iterator[list[str]]:
    """Yield the words of each program that a command runs."""
    launcher = "shell"
    while words:
        program = _file_name(words[0])
        if " ".join([program, *words[1:2]]) in _RUNNERS:
            launcher, words = program, words[2:]
        elif program in (*_KEYWORDS, *_LAUNCHERS) or _WITHOUT_VALUE.fullmatch(words[0]):
            launcher, words = program if program in _LAUNCHERS else launcher, words[1:]
        elif words[0].startswith("-"):  # What follows may be this option's value, which must not be stored.
            yield [launcher]
            return
        elif program in _NO_PROGRAMS:
            return
        elif depth < _MAX_DEPTH and (script := _script_in(program, words[1:])) is not None:
            commands = _split(script)
            if commands and commands[0][0] == "source" and "shell-snapshots" in "".join(commands[0]):
                # Claude Code sets its shell up at length, and then evaluates the model's command.
                commands = [one for one in commands if one[0] == "eval"][-1:] or commands
            for command in commands:
                yield from _simple_commands(command, depth + 1)
            return
        elif program in _SHELLS and any(not word.startswith("-") for word in words[1:]):
            launcher, words = program, words[1:]  # It runs a script, which is the program.
        else:
            yield words
            return


def _script_in(program: str, arguments: list[str]) -> str | None:
    if program == "eval":
        return " ".join(arguments)
    if program in _SHELLS and any(re.fullmatch(r"-[a-z]*c[a-z]*", word) for word in arguments):
        return next((word for word in arguments if not word.startswith("-")), "")
    return None


def _split(script: str) -> list[list[str]]:
    """Split shell text into simple commands, without redirections, comments and here-documents.

    An import splits many thousands of commands, for which shlex is too slow.
    """
    script = _HERE_DOCUMENT.sub(r"\3", script[:_MAX_SCRIPT_LENGTH])
    found = _TOKEN.finditer(script.replace("\\\n", " "))
    tokens: list[str] = []
    for match in found:
        token = _QUOTED.sub(_unquoted, match[0]) if match.lastindex else match[0]
        if token.startswith("<<"):  # Its end was not found.
            break
        if _REDIRECTION.fullmatch(token):
            next(found, None)
        elif not match[0].startswith("#"):
            tokens.append(token)
    groups = groupby(tokens, lambda token: bool(_OPERATOR.fullmatch(token)))
    return [list(group) for is_operator, group in groups if not is_operator]


def _unquoted(match: re.Match[str]) -> str:
    return match[1] or match[2] or re.sub(r'\\(["\\])', r"\1", match[3] or "")


def _project_of(folder: Path) -> Path:
    """Return the checkout that holds a folder, or else the folder itself."""
    try:
        folder = folder.resolve()
        return next((one for one in (folder, *folder.parents) if (one / ".git").exists()), folder)
    except (OSError, ValueError, RuntimeError):
        return Path("/")

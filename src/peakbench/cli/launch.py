"""The program's entry point. It starts `wrap` and `admit` without loading the rest of the command line.

They run before every server and shell command, where that would cost ten times their own time and memory.
"""

import sys

_FLAGS = {"wrap": ("--lazy", "--stateless"), "admit": ()}
_VALUES = {"wrap": ("--name", "--max-wait"), "admit": ("--demand",)}


def main() -> None:
    name, arguments = "".join(sys.argv[1:2]), sys.argv[2:]
    options = _plain_options(name, arguments) if name in _FLAGS and "--" in arguments[:-1] else None
    if options is None:
        from peakbench.cli.main import main as whole_command_line

        whole_command_line()
        return
    command = arguments[arguments.index("--") + 1 :]
    if name == "admit":
        from peakbench.daemon.admit import admit

        admit(command, options.get("--demand", ""))
    from peakbench.daemon.wrap import MAX_WAIT_S, Wrapper

    modes, max_wait_s = ("--lazy" in options, "--stateless" in options), options.get("--max-wait", MAX_WAIT_S)
    Wrapper(command, options.get("--name", ""), *modes, float(max_wait_s)).run()


def _plain_options(name: str, arguments: list[str]) -> dict[str, str] | None:
    """Read the options before `--`. Return None for anything unusual, which is left to `main.py`."""
    options, words = {}, iter(arguments[: arguments.index("--")])
    for word in words:
        if word in _FLAGS[name]:
            options[word] = ""
        elif word in _VALUES[name] and (value := next(words, "")):
            options[word] = value
        else:
            return None
    return options if options.get("--max-wait", "0").isdecimal() else None

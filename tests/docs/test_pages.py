"""What the manual names exists: commands, options, workflows, files, pages and headings."""

import ast
import re
import subprocess
from urllib.parse import unquote, urlsplit

import pytest

from peakbench.live.task import CODING_TASKS
from peakbench.workflow.suite import SHIPPED_SUITE, workflow_path
from tests.docs import reference
from tests.docs.pages import PAGES, Page, our_arguments
from tests.support import ROOT

each_page = pytest.mark.parametrize("page", PAGES, ids=str)
_OPTION = re.compile(r"(?<![\w-])--[a-z][a-z-]*")
_PATH = re.compile(r"(?<![\w/.-])(?:tests|src|benchmarks|examples|docs|\.ci)/[\w/.-]*")
_MODULE = re.compile(r"-m ((?:tests|benchmarks)[\w.]*)")
_PLACEHOLDER = re.compile(r"/[A-Z]+\b.*")


def find_command(arguments):
    command = reference.CLI
    while arguments and hasattr(command, "commands") and not arguments[0].startswith("-"):
        assert arguments[0] in command.commands, f"there is no command {arguments[0]!r}"
        command, arguments = command.commands[arguments[0]], arguments[1:]
    return command, arguments


def is_shipped(name):
    return workflow_path(SHIPPED_SUITE, name).exists() or (CODING_TASKS / f"{name}.yaml").exists()


def options_of(*commands):
    return {
        "--help",
        "--verbose",
        *(word for command in commands for each in command.params for word in each.opts),
    }


def test_the_reference_is_that_of_the_command_line():
    written = reference.PAGE.read_text(encoding="utf-8")
    assert written == reference.reference(), "run: python -m tests.docs.reference"


@each_page
def test_every_block_parses_whether_or_not_it_is_run(page):
    assert len(page.comments) == sum(
        bool(each.file or each.why_not_run or each.is_output) for each in page.blocks
    ), f"a comment here is no mark on a block: {page.comments}"
    for block in page.blocks:
        assert block.language not in ("", "bash", "shell", "console", "py"), (
            f"{block.place}: say sh or python"
        )
        if block.language == "python":
            ast.parse(block.text, block.place)
        if block.language == "sh":
            subprocess.run(["bash", "-n"], input=block.text, text=True, check=True)
        for arguments in block.commands:
            command, rest = find_command(arguments)
            if rest not in (["--help"], ["--version"]):
                given = command.make_context(block.place, list(rest)).params
                of_own_run = command.name == "explain"  # Its workflow need not be a shipped one.
                for name in filter(
                    None, [not of_own_run and given.get("workflow"), *(given.get("tasks") or ())]
                ):
                    assert set(name) & set("./") or is_shipped(name), block.place


@each_page
def test_the_commands_and_options_in_its_sentences_exist(page):
    ours = options_of(reference.CLI, *(command for _, command in reference.every_command()))
    of_other_programs = {word for block in page.blocks for word in _OPTION.findall(block.text)}
    for span in page.code_spans:
        if (arguments := our_arguments(span.split())) is not None and not "".join(arguments[:1]).isupper():
            assert set(_OPTION.findall(span)) <= options_of(find_command(arguments)[0]), span
        elif span.startswith("--") or span.split()[0] in reference.CLI.commands:
            assert set(_OPTION.findall(span)) <= ours | of_other_programs, span


@each_page
def test_the_files_and_modules_that_it_names_exist(page):
    for code in [*page.code_spans, *(block.text for block in page.blocks if block.language == "sh")]:
        for path in _PATH.findall(code):
            assert (ROOT / _PLACEHOLDER.sub("", path)).exists(), path
        for module in _MODULE.findall(code):
            path = ROOT / module.replace(".", "/")
            assert path.with_suffix(".py").exists() or (path / "__main__.py").exists(), module


@each_page
def test_its_links_lead_somewhere(page):
    for link in filter(lambda link: not link.scheme, map(urlsplit, page.links)):
        target = (page.path.parent / unquote(link.path)) if link.path else page.path
        assert target.exists(), link.geturl()
        assert not link.fragment or unquote(link.fragment) in Page(target).anchors, link.geturl()


def test_every_page_can_be_reached_from_the_readme():
    reached, found = set(), {ROOT / "README.md"}
    while found:
        reached |= found
        links = [(path, urlsplit(link)) for path in found for link in Page(path).links]
        pages = [
            path.parent / link.path for path, link in links if link.path.endswith(".md") and not link.scheme
        ]
        found = {path.resolve() for path in pages if path.exists()} - reached
    assert {page.path.resolve() for page in PAGES} <= reached

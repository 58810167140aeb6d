"""The checks of live trials alone: a command, the final answer, and files that must stay as they are."""

from typing import Annotated, Any, Self

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from peakbench.core.record import Record
from peakbench.live.code.sources import InnerPath, TaskInput
from peakbench.workflow.checks import Check

TEXT_FILE = "text.txt"


def _check_script(script: str) -> str:
    if "\0" in script:
        raise ValueError("this holds a null character")
    return script.strip()


Script = Annotated[str, AfterValidator(_check_script)]
Patterns = Annotated[
    tuple[InnerPath, ...],
    BeforeValidator(lambda value: [value] if isinstance(value, str) else value),
    Field(min_length=1),
]


class TextConditions(Check):
    """A file check's conditions, such as `contains` and `near`, for a text that is in no file."""

    file: str = TEXT_FILE

    @model_validator(mode="after")
    def _check_it_reads_text(self) -> Self:
        if self.file != TEXT_FILE or self.sql or self.cell or self.git or not self.reads_content:
            raise ValueError("give a condition on the text, such as contains, equals, matches or near")
        return self


class CommandCheck(Record):
    """A shell command that must succeed, on a fresh copy of the starting files with the harness's changes."""

    run: Annotated[Script, Field(min_length=1)]
    files: dict[InnerPath, TaskInput] = {}
    """Held-out files, written like inputs. Each replaces whatever has its path."""
    changes: Patterns = (".",)
    """The files and folders in which the harness's changes count."""
    output: TextConditions | None = None
    timeout_s: float = Field(default=600, gt=0, allow_inf_nan=False)

    @model_validator(mode="after")
    def _check_files(self) -> Self:
        if "." in self.files:
            raise ValueError("a held-out . would replace the harness's work; name a folder, such as tests")
        return self


class AnswerCheck(Record):
    answer: TextConditions
    """What the end of the harness's standard output must satisfy."""


class UnchangedCheck(Record):
    unchanged: Patterns
    """Files and folders whose starting files must keep their content. New files are allowed."""


_KINDS: dict[str, type[Record]] = {"run": CommandCheck, "answer": AnswerCheck, "unchanged": UnchangedCheck}


def _as_check(value: Any) -> Any:
    if isinstance(value, Record):
        return value
    kind = next((_KINDS[name] for name in _KINDS if isinstance(value, dict) and name in value), None)
    if kind is None and isinstance(value, dict) and "file" not in value:
        raise ValueError(f"a check needs one of the fields file, {', '.join(_KINDS)}")
    return (kind or Check).model_validate(value)


TaskCheck = Annotated[Check | CommandCheck | AnswerCheck | UnchangedCheck, BeforeValidator(_as_check)]

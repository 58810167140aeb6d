"""The calls to profile: from the user's file, or written by a model that reads a tool's schema."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import Field, JsonValue, ValidationError, model_validator

from peakbench.core.documents import read_document, read_json_lines, validate
from peakbench.core.errors import InputError
from peakbench.core.record import Record, fault_at
from peakbench.core.storage import check_format
from peakbench.mcp.results import ToolInfo
from peakbench.models.spec import Ask
from peakbench.scoring.replies import find_answer, is_plain_json
from peakbench.workflow.profiles import FORMAT, InputProfile, SetupCall
from peakbench.workflow.suite import files_in

SIZE = "${size}"
INPUTS_PER_TOOL = 3
MAX_FILES_SHOWN = 40

_PROMPT = """\
We are measuring the time and memory that a tool needs. Write {count} different sets of arguments for it, \
from a small but realistic use to a large one. Each must obey the schema and succeed when it is called. \
Where the tool reads a file, use one that is listed.

{facts}

Answer with JSON only: {{"inputs": [ARGUMENTS, ...]}}"""


class ProfileCall(Record):
    server: str
    tool: str
    arguments: dict[str, JsonValue] = {}
    setup: tuple[SetupCall, ...] = ()
    """Calls that each fresh process gets first, untimed."""
    inputs: dict[str, JsonValue] = {}
    """Recipes for its files, as in a workflow. With any, the call runs in a temporary workspace."""
    sizes: tuple[Annotated[int, Field(ge=1)], ...] = ()
    """It is measured at each. A size replaces ${size}, and is that of each recipe which states none."""

    def at_each_size(self) -> list[InputProfile]:
        """Returns what is to be measured, from the smallest size up."""
        given = [self._at(size) for size in sorted(set(self.sizes))] or [self._at(None)]
        return list(map(InputProfile.model_validate, given))

    def _at(self, size: int | None) -> dict[str, Any]:
        given = self.model_dump(mode="json", include={"arguments", "setup", "inputs"})
        if size is None:
            return given
        for recipe in filter(_takes_size, given["inputs"].values()):
            recipe["size"] = size
        return {**_with_size(given, size), "size": size}

    @model_validator(mode="after")
    def _check_sizes(self) -> Self:
        is_named = SIZE in json.dumps(self._at(None))
        if is_named and not self.sizes:
            raise fault_at(("sizes",), f"{SIZE} needs a list of sizes")
        if self.sizes and not (is_named or any(map(_takes_size, self.inputs.values()))):
            raise fault_at(("sizes",), f"they change nothing; give an input with no size, or write {SIZE}")
        try:
            self.at_each_size()
        except ValidationError as error:
            first = error.errors()[0]
            place = (*first["loc"], *first.get("ctx", {}).get("place", ()))
            raise fault_at(place, first["msg"].removeprefix("Value error, ")) from None
        return self


def _takes_size(recipe: object) -> bool:
    if not isinstance(recipe, dict) or recipe.get("kind") in (None, "folder"):
        return False
    return "size" not in recipe and SIZE not in recipe.values()


def _with_size(value: Any, size: int) -> Any:
    """JSON data with ${size} replaced, in keys too. A value that is nothing else becomes the number."""
    if isinstance(value, dict):
        return {key.replace(SIZE, str(size)): _with_size(item, size) for key, item in value.items()}
    if isinstance(value, list):
        return [_with_size(item, size) for item in value]
    if isinstance(value, str):
        return size if value == SIZE else value.replace(SIZE, str(size))
    return value


def read_calls(path: Path) -> list[ProfileCall]:
    """Reads a list of calls, by itself, under `calls` or as JSON Lines; or a folder of such files."""
    if path.is_dir():
        return [call for file in files_in([path], "list of calls") for call in read_calls(file)]
    if path.suffix.lower() == ".jsonl":
        data = [validate(ProfileCall, call, f"{path}:{number}") for number, call in read_json_lines(path)]
    else:
        data = read_document(path)
    if isinstance(data, dict) and "calls" in data and data.keys() <= {"calls", "format"}:
        check_format(data.get("format", FORMAT), FORMAT, path)
        data = data["calls"]
    if not isinstance(data, list) or not data:
        example = '[{"server": ..., "tool": ..., "arguments": ...}]'
        raise InputError(f"{path}: expected a list of calls: {example}")
    return validate(list[ProfileCall], data, path)


async def write_inputs(
    ask: Ask, tool: ToolInfo, folder: Path, count: int, tried: Mapping[str, str]
) -> list[InputProfile]:
    """Asks for up to `count` new inputs. `tried` gives each earlier one's outcome, by its JSON."""
    if tool.input_schema.get("properties") == {} and not tool.input_schema.get("additionalProperties"):
        written: list[dict[str, Any]] = [{}]  # It takes no arguments, so there is nothing to ask.
    else:
        facts = {
            "tool": tool.name,
            "description": tool.description,
            "schema": tool.input_schema,
            "files": sorted(p.name for p in folder.iterdir() if p.name[0] != ".")[:MAX_FILES_SHOWN],
            "already_tried": tried,
        }
        prompt = _PROMPT.format(count=count, facts=json.dumps(facts, indent=1, ensure_ascii=False))
        written = _inputs_in((await ask([{"role": "user", "content": prompt}])).text)
    new = {key: arguments for arguments in written if (key := arguments_key(arguments)) not in tried}
    return [InputProfile(arguments=arguments, source="model") for arguments in new.values()][:count]


def arguments_key(arguments: Mapping[str, JsonValue]) -> str:
    return json.dumps(arguments, sort_keys=True)


def _inputs_in(reply: str) -> list[dict[str, Any]]:
    inputs = find_answer(reply, ["inputs"], steps=())
    if isinstance(inputs, list) and is_plain_json(inputs) and all(isinstance(item, dict) for item in inputs):
        return inputs
    return []

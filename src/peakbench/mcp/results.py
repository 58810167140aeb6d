"""What a server says of its tools, and what a call returns."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from peakbench.workflow.references import as_json


@dataclass(frozen=True)
class ToolInfo:
    name: str
    description: str
    input_schema: dict[str, Any]
    read_only: bool


@dataclass(frozen=True)
class CallResult:
    content: list[dict[str, Any]] = field(default_factory=list)
    """The blocks, as they are written in JSON-RPC."""
    structured: Any = None
    is_error: bool = False

    @cached_property
    def text(self) -> str:
        """Every block's text, that of embedded resources included, a line apart."""
        texts = (block.get("resource", block).get("text") for block in self.content)
        return "\n".join(text for text in texts if text is not None)

    @cached_property
    def data(self) -> Any:
        """The structured content, or else the text read as JSON, or else None."""
        return as_json(self.text) if self.structured is None else self.structured

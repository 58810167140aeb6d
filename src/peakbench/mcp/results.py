"""What a server says of its tools, and what a call returns."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Self

from peakbench.mcp.rpc import Message, part
from peakbench.workflow.references import as_json


@dataclass(frozen=True)
class ToolInfo:
    name: str
    description: str
    input_schema: dict[str, Any]
    read_only: bool

    @classmethod
    def of(cls, tool: Message) -> Self:
        """Read an item of a server's list of tools."""
        read_only = part(tool, "annotations").get("readOnlyHint") is True
        return cls(tool["name"], str(tool.get("description") or ""), part(tool, "inputSchema"), read_only)


@dataclass(frozen=True)
class CallResult:
    content: list[dict[str, Any]] = field(default_factory=list)
    """The blocks, as they are written in JSON-RPC."""
    structured: Any = None
    is_error: bool = False

    @classmethod
    def of(cls, answer: Message) -> Self:
        """Read a server's answer to a call. A JSON-RPC error or a malformed result is a failed call."""
        result = answer.get("result")
        if not isinstance(result, dict) or not isinstance(content := result.get("content", []), list):
            text = part(answer, "error").get("message", "the server's answer is not a tool's result")
            return cls([{"type": "text", "text": str(text)}], is_error=True)
        blocks = [block for block in content if isinstance(block, dict)]
        return cls(blocks, result.get("structuredContent"), bool(result.get("isError")))

    @cached_property
    def text(self) -> str:
        """Every block's text, that of embedded resources included, a line apart."""
        texts = ((part(block, "resource") or block).get("text") for block in self.content)
        return "\n".join(text for text in texts if isinstance(text, str))

    @cached_property
    def data(self) -> Any:
        """The structured content, or else the text read as JSON, or else None."""
        return as_json(self.text) if self.structured is None else self.structured

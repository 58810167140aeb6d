"""The base of every type that is read from a user's file."""

from functools import cache
from typing import Any

from pydantic import BaseModel, ConfigDict, model_validator
from pydantic_core import PydanticCustomError

from peakbench.core.errors import suggestion


def fault_at(place: tuple[str | int, ...], cause: str) -> PydanticCustomError:
    """Makes an error for a validator to raise about a place below the record that it checks."""
    return PydanticCustomError("placed", "{cause}", {"cause": cause, "place": place})


@cache
def _written_names(kind: type[BaseModel]) -> dict[str, None]:
    return {field.alias or name: None for name, field in kind.__pydantic_fields__.items()}


class Record(BaseModel):
    """Frozen, validated data. It refuses an unknown field, since a misspelt one would change a result."""

    model_config = ConfigDict(
        frozen=True, extra="forbid", coerce_numbers_to_str=True, use_attribute_docstrings=True
    )

    @model_validator(mode="before")
    @classmethod
    def _check_field_names(cls, data: Any) -> Any:
        if data is None:  # YAML's way to write a record with no fields.
            return {}
        if not isinstance(data, dict):
            return data
        fields = _written_names(cls)
        for name in data:
            if name not in fields and cls.model_config["extra"] == "forbid":
                raise fault_at((str(name),), f"unknown field {name!r}{suggestion(str(name), fields, 20)}")
        return {name: value for name, value in data.items() if value is not None}

    def to_data(self) -> dict[str, Any]:
        """JSON data, without the fields that hold their default."""
        return self.model_dump(mode="json", exclude_defaults=True)


class Versioned(Record):
    """A file, or a line of one, that says which format it has. The field's default is the one we read."""

    format: int = 1

    @model_validator(mode="before")
    @classmethod
    def _check_format(cls, data: Any) -> Any:
        """Refuses an unknown format before any field is checked, since it may have new fields."""
        known = cls.__pydantic_fields__["format"].default
        if isinstance(data, dict) and data.get("format") not in (None, known, str(known)):
            cause = f"format {data['format']!r} is unknown to this version, which reads {known}"
            raise fault_at(("format",), f"{cause}; upgrade peakbench")
        return data


class Stored(Versioned):
    """A file or line that a command writes. It always states its format."""

    def to_data(self) -> dict[str, Any]:
        return {"format": self.format, **super().to_data()}

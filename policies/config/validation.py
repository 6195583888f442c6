"""Checks settings against the schemas that the policies publish, with messages for people."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import Any

from .catalog import nearest

_TYPES: dict[str, tuple[tuple[type, ...], str]] = {
    "string": ((str,), "a string"),
    "boolean": ((bool,), "true or false"),
    "integer": ((int, float), "a whole number"),
    "number": ((int, float), "a number"),
    "array": ((list,), "a list"),
    "object": ((dict,), "an object"),
}


def problems_with(value: Any, schema: Mapping[str, Any], path: str) -> Iterator[str]:
    """Unlike the engine's own validation, this also refuses a key that is not known, and names the nearest."""
    types, wanted = _TYPES[schema["type"]]
    if type(value) not in types or (schema["type"] == "integer" and value % 1):
        yield f"{path} must be {wanted}."
    elif "enum" in schema and value not in schema["enum"]:
        yield f"{path} must be one of {', '.join(schema['enum'])}."
    elif isinstance(value, list):
        for number, item in enumerate(value):
            yield from problems_with(item, schema["items"], f"{path}[{number}]")
    elif isinstance(value, dict):
        properties = schema.get("properties", {})
        for key, item in value.items():
            if inner := properties.get(key) or schema.get("additionalProperties"):
                yield from problems_with(item, inner, f"{path}.{key}")
            else:
                yield f'{path} has no setting "{key}".' + (
                    f' Did you mean "{nearest(key, properties)}"?' if properties else ""
                )
        yield from (
            f'{path} has no "{key}", which is required.' for key in schema.get("required", ()) if key not in value
        )

"""Typed reads of one object in a resource's properties."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from typing import TYPE_CHECKING

from .values import ENCRYPTED, MALFORMED, MASKED, PENDING, Doubt, Undecided, Unknown, decode, decode_json, like

if TYPE_CHECKING:
    from .resource import Resource

Reader = Callable[[str], object]
"""Gives the value of a key, or None."""

_NOTHING: Mapping[str, object] = {}


class Decoding(dict[str, object]):
    """Decodes a top-level property when it is first read: most are never read."""

    __slots__ = ("_read",)

    def __init__(self, read: Reader) -> None:
        self._read = read

    def __missing__(self, key: str) -> object:
        raw = self._read(key)
        value = self[key] = None if raw is None else decode(raw)
        return value


class Props:
    """Each read gives a value of the type asked for, None for an unset one, or raises `Undecided`."""

    __slots__ = ("_read", "doubt", "path", "resource", "root")

    def __init__(
        self, resource: Resource, read: Reader, path: str = "", root: str = "", doubt: Doubt | None = None
    ) -> None:
        self.resource = resource
        self._read = read
        self.path = path
        self.root = root
        """The top-level property that this object lies in. Pulumi records dependencies only for those."""
        self.doubt = doubt
        """Set when the whole object is unknown."""

    @classmethod
    def opaque(cls, resource: Resource, doubt: Doubt) -> Props:
        return cls(resource, _NOTHING.get, doubt=doubt)

    def raw(self, key: str) -> object:
        """The value, of any type. It may be an `Unknown`, or hold some."""
        if self.doubt:
            raise Undecided(self.doubt)
        return self._read(key)

    def doubt_about(self, key: str, value: object) -> Doubt:
        unknown = value if isinstance(value, Unknown) else MALFORMED
        if unknown is ENCRYPTED and self.resource.is_from_preview_file:
            unknown = MASKED
        return unknown.doubt(f"{self.path}{key} of {self.resource}")

    def text(self, key: str) -> str | None:
        """A string. The empty one counts as unset, as it does for the provider."""
        value = self.raw(key)
        if value is None or isinstance(value, str):
            return value or None
        if type(value) is int:
            return str(value)
        raise Undecided(self.doubt_about(key, value))

    def flag(self, key: str) -> bool | None:
        """A boolean, which some properties spell as a string."""
        value = self.raw(key)
        if value is None or isinstance(value, bool):
            return value
        if isinstance(value, str) and value.lower() in ("true", "false", ""):
            return value.lower() == "true" if value else None
        raise Undecided(self.doubt_about(key, value))

    def number(self, key: str) -> int | None:
        value = self.raw(key)
        if value is None or (isinstance(value, int) and not isinstance(value, bool)):
            return value
        if type(value) is str and len(value) < 10 and value.removeprefix("-").isdecimal():
            return int(value)
        raise Undecided(self.doubt_about(key, value))

    def declares(self, key: str) -> bool:
        """The program gives the property, even as an empty list or an unknown."""
        return self.raw(key) is not None

    def may_be_set(self, key: str) -> bool:
        """The property is unknown, or has a value that is not empty."""
        return self.raw(key) not in (None, "", [], {})

    def is_set(self, key: str) -> bool:
        """The property has a value that is not empty. Undecided for an unknown, which may turn out to be empty."""
        value = self.raw(key)
        if isinstance(value, Unknown):
            raise Undecided(self.doubt_about(key, value))
        return value not in (None, "", [], {})

    def elements(self, key: str) -> list[object]:
        """A list's elements, unknowns included. A single value counts as a list of one."""
        value = self.raw(key)
        return [item for item in (value if isinstance(value, list) else [value]) if item is not None and item != ""]

    def texts(self, key: str) -> list[str]:
        """A list of strings that is known in full."""
        found = []
        for item in self.elements(key):
            if not isinstance(item, str):
                raise Undecided(self.doubt_about(key, item))
            found.append(item)
        return found

    def entries(self, key: str) -> Mapping[str, str | Doubt]:
        """A map of strings, such as tags. In place of an unknown value, it has the reason why that is unknown."""
        value = self.raw(key)
        if value is None:
            return {}
        if not isinstance(value, dict):
            raise Undecided(self.doubt_about(key, value))
        return {name: self._entry(key, item) for name, item in value.items() if item is not None}

    def _entry(self, key: str, item: object) -> str | Doubt:
        if isinstance(item, str):
            return item
        return str(item).lower() if type(item) in (int, bool) else self.doubt_about(key, item)

    def block(self, key: str) -> Props:
        """A nested object. An unset one reads as empty, and an unknown one as unknown throughout."""
        return self if self.doubt else self.nested(key, self._read(key))

    def blocks(self, key: str) -> list[Props]:
        """A list of objects. An unknown list comes as one unknown object."""
        return [self] if self.doubt else [self.nested(key, item) for item in self.elements(key)]

    def parsed(self, key: str) -> Props:
        """This object with `key` read as JSON where it is a string, as policies and provider settings are."""
        value = None if self.doubt else self._read(key)
        if not isinstance(value, str):
            return self
        return Props(self.resource, {key: decode_json(value) if value else None}.get, self.path, self.root)

    def document(self, key: str) -> Props:
        """The object in a property that is a JSON string or a nested object, such as an IAM policy."""
        return self.parsed(key).block(key)

    def nested(self, key: str, value: object) -> Props:
        """`value`, read as the object that lies at `key`."""
        path, root = f"{self.path}{key}.", self.root or key
        if value is None or isinstance(value, dict):
            return Props(self.resource, (value or _NOTHING).get, path, root)
        return Props(self.resource, _NOTHING.get, path, root, self.doubt_about(key, value))

    def at(self, path: tuple[str, ...]) -> Props:
        """The object that holds the last key: for `("vpcConfig", "subnetIds")`, that is `vpcConfig`."""
        holder = self
        for key in path[:-1]:
            holder = holder.block(key)
        return holder

    def is_pending(self, key: str) -> bool:
        """The value, or an element of the list, is not known until something is deployed."""
        return self.doubt.pending if self.doubt else PENDING in self.elements(key)

    def settings(self, key: str) -> Iterator[tuple[str, str | None]]:
        """Every leaf under a free-form value, by dotted path. An unknown leaf has the value None."""
        todo: list[tuple[str, object]] = [("", self.raw(key))]
        while todo:
            path, value = todo.pop()
            if isinstance(value, dict):
                todo += ((path + "." + name if path else name, item) for name, item in reversed(value.items()))
            elif isinstance(value, list):
                todo += ((path, item) for item in reversed(value))
            elif isinstance(value, Unknown):
                yield path, None
            elif value is not None:
                yield path, value if isinstance(value, str) else like(value, str(value).lower())

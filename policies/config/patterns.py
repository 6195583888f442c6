"""The globs by which settings name stacks and resources."""

from __future__ import annotations

from fnmatch import fnmatchcase
from typing import NamedTuple


def matches(pattern: str, text: str) -> bool:
    """A name may itself hold brackets, so it also matches as written."""
    return pattern == text or (not is_literal(pattern) and fnmatchcase(text, pattern))


def is_literal(pattern: str) -> bool:
    return "*" not in pattern and "?" not in pattern and "[" not in pattern


class StackPattern(NamedTuple):
    """A glob on `project/stack`, or on `organization/project/stack`."""

    organization: str
    stack: str

    @classmethod
    def parse(cls, text: str) -> StackPattern:
        organization, _, rest = text.partition("/")
        return cls(organization, rest) if organization and rest.count("/") == 1 else cls("*", text)

    def matches(self, stack: str, organization: str) -> bool:
        """A file does not show its organization, so there that part of the pattern is not compared."""
        return matches(self.stack, stack) and (not organization or matches(self.organization, organization))

    def mistake(self, path: str) -> str | None:
        """Why it can never match, if so."""
        parts = self.stack.split("/")
        is_whole = len(parts) == 2 or (len(parts) == 1 and "*" in self.stack)
        if is_whole and all(parts) and not set(self.stack) & set(" :{}\\"):
            return None
        example = f"*/{self.stack}" if len(parts) == 1 and self.stack.strip() == self.stack != "" else "shop/prod"
        return f'{path} is "{self.stack}", which matches no stack. Write it as project/stack, such as "{example}".'

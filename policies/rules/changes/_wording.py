"""Phrases that several change rules use."""

from ...model import listed
from ...model.change.plan import Departure


def hedged(cause: str, doubt: str) -> str:
    """The cause as a sentence, followed by the reason why it only warns, if there is one."""
    return f"{cause}. This only warns, because {doubt}." if doubt else f"{cause}."


def fate(resource: object, departure: Departure) -> str:
    """Such as `subnet "a" is replaced because cidrBlock changes`, or `subnet "a" is deleted`."""
    verb = "is" if departure.is_certain else "may be"
    return f"{resource} {verb} " + (f"replaced{_because(departure)}" if departure.successor else "deleted")


def _because(replacement: Departure) -> str:
    paths = [cause.path for cause in replacement.causes]
    if not paths:
        return ""
    if replacement.causes[0].is_known or replacement.is_certain:
        return f" because {listed(paths)} {'changes' if len(paths) == 1 else 'change'}"
    return f" because {listed(paths)} {'is' if len(paths) == 1 else 'are'} not known yet"

"""Runs the rules on a model. The plug-in and the command both come through `audit`."""

from .audit import audit, audit_alone, local_types
from .result import Exempted, Finding, Open, Remedy, Result, Site, printable
from .subject import OldState, Subject

__all__ = [
    "Exempted",
    "Finding",
    "OldState",
    "Open",
    "Remedy",
    "Result",
    "Site",
    "Subject",
    "audit",
    "audit_alone",
    "local_types",
    "printable",
]

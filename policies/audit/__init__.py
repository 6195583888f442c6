"""Runs the rules on a model. The plug-in and the command both come through `audit`."""

from .audit import audit, audit_alone, local_types
from .result import Exempted, Finding, Open, Result, Site, printable

__all__ = ["Exempted", "Finding", "Open", "Result", "Site", "audit", "audit_alone", "local_types", "printable"]

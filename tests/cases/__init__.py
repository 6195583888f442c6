"""The cases of `policies/rules/<area>/<rule>.py` are in `<area>/<rule>.py` here, and are found by themselves."""

from importlib import import_module
from pkgutil import walk_packages

from .case import CASES

__all__ = ["CASES"]

for module in walk_packages(__path__, f"{__name__}."):
    import_module(module.name)

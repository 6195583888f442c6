"""The pack's configuration: levels, exemptions and sources."""

from .catalog import EXEMPTIONS, EXTERNAL_RESOURCES, INTERNAL_ERROR, UNDECIDED, Catalog, schema_of
from .config import Config, Setting
from .exemptions import Exemption, Exemptions
from .external import External

__all__ = [
    "EXEMPTIONS",
    "EXTERNAL_RESOURCES",
    "INTERNAL_ERROR",
    "UNDECIDED",
    "Catalog",
    "Config",
    "Exemption",
    "Exemptions",
    "External",
    "Setting",
    "schema_of",
]

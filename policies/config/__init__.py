"""The pack's configuration: levels, exemptions and sources."""

from .catalog import Catalog
from .config import Config, Setting
from .exemptions import Exemption, Exemptions
from .external import External
from .pack_policies import COVERAGE, EXEMPTIONS, EXTERNAL_RESOURCES, INTERNAL_ERROR, UNDECIDED
from .schemas import RESERVATION_FIELDS, schema_of

__all__ = [
    "COVERAGE",
    "EXEMPTIONS",
    "EXTERNAL_RESOURCES",
    "INTERNAL_ERROR",
    "RESERVATION_FIELDS",
    "UNDECIDED",
    "Catalog",
    "Config",
    "Exemption",
    "Exemptions",
    "External",
    "Setting",
    "schema_of",
]

"""What an AMI type, an image's parameter path and an instance type give away."""

from __future__ import annotations

import re
from enum import Enum

ARM, X86 = "Arm", "x86"


class Family(Enum):
    AL2 = "Amazon Linux 2"
    AL2023 = "Amazon Linux 2023"
    BOTTLEROCKET = "Bottlerocket"
    WINDOWS = "Windows"


AMAZON_LINUX = (Family.AL2, Family.AL2023)

_PARAMETERS = (
    ("amazon-linux-2023", Family.AL2023),
    ("amazon-linux-2", Family.AL2),
    ("bottlerocket", Family.BOTTLEROCKET),
    ("windows", Family.WINDOWS),
)
_INSTANCE_TYPE = re.compile(r"([a-z]+)(\d{1,2})([a-z]*)(-flex)?\.")
# The newest generation of each series whose naming has been checked. Later ones are not judged.
_GENERATIONS = {
    **dict.fromkeys(("c", "m", "r", "x", "i", "hpc"), 8),
    **dict.fromkeys(("g", "gr", "p"), 6),
    **dict.fromkeys(("t", "im", "is"), 4),
    **dict.fromkeys(("d", "f", "inf", "trn", "dl"), 3),
    **dict.fromkeys(("a", "h", "z", "vt"), 1),
}


def family_of_ami_type(ami_type: str) -> Family | None:
    return Family.__members__.get(ami_type.partition("_")[0])


def family_of_image(image: str) -> Family | None:
    """Only one of AWS's public parameters names a family. An `ami-` id does not."""
    path = image.lower()
    if not path.startswith("resolve:ssm:/aws/service/"):
        return None
    return next((family for word, family in _PARAMETERS if word in path), None)


def architecture_of_ami_type(ami_type: str) -> str | None:
    return ARM if "ARM_64" in ami_type else X86 if "x86_64" in ami_type else None


def architecture_of_instance(instance_type: str) -> str | None:
    match = _INSTANCE_TYPE.match(instance_type)
    if not match or int(match[2]) > _GENERATIONS.get(match[1], 0):
        return None
    return ARM if match[1] == "a" or match[3].startswith("g") else X86

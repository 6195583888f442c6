"""What an `amiType`, or the name of one of AWS's public SSM parameters, shows about an image.

An `ami-` id shows nothing.
"""

from __future__ import annotations

import re
from enum import Enum

from ...graph import like
from .instance_types import ARM, X86


class Family(Enum):
    """The operating system of a node image, which decides the format of its user data."""

    AL2 = "Amazon Linux 2"
    AL2023 = "Amazon Linux 2023"
    BOTTLEROCKET = "Bottlerocket"
    WINDOWS = "Windows"


AMAZON_LINUX = (Family.AL2, Family.AL2023)

_PUBLIC_PARAMETER = "resolve:ssm:/aws/service/"
_PARAMETERS = (
    ("amazon-linux-2023", Family.AL2023),
    ("amazon-linux-2", Family.AL2),
    ("bottlerocket", Family.BOTTLEROCKET),
    ("windows", Family.WINDOWS),
)
_KUBERNETES = r"(?:/eks/optimized-ami/|/aws-k8s-|-eks_optimized-|/ubuntu/eks(?:-pro)?/[\d.]+/)(1\.\d+)\b"


def _parameter(image: str) -> str:
    return image.lower() if image.startswith(_PUBLIC_PARAMETER) else ""


def family_of_ami_type(ami_type: str) -> Family | None:
    return Family.__members__.get(ami_type.partition("_")[0])


def family_of_image(image: str) -> Family | None:
    return next((family for word, family in _PARAMETERS if word in _parameter(image)), None)


def architecture_of_ami_type(ami_type: str) -> str | None:
    return ARM if "ARM_64" in ami_type else X86 if "x86_64" in ami_type else None


def architecture_of_image(image: str) -> str | None:
    path = _parameter(image)
    if "arm64" in path:
        return ARM
    is_x86 = "x86_64" in path or "amd64" in path or family_of_image(image) in (Family.AL2, Family.WINDOWS)
    return X86 if is_x86 else None


def kubernetes_of_image(image: str) -> str | None:
    """The version of the kubelet in it, such as `1.31`."""
    match = re.search(_KUBERNETES, _parameter(image))
    return like(image, match[1]) if match else None

"""The EBS settings that contradict each other, in a launch template or a Karpenter node class."""

from typing import NamedTuple

from ...model import Entity, passing
from ...model.compute.volume import Volume
from ..fault import Faults, violation

_GP3_BASELINE_IOPS, _GP3_IOPS_PER_GIB = 3000, 500


class _VolumeFault(NamedTuple):
    what: str
    fix: str
    key: str
    certain: bool = True


def _throughput(volume: Volume) -> _VolumeFault | None:
    if volume.throughput and volume.type in ("gp2", "io1", "io2", "st1", "sc1", "standard"):
        return _VolumeFault(f"is {volume.type}, and sets throughput", "remove throughput, or use gp3", "throughput")
    return None


def _iops(volume: Volume) -> _VolumeFault | None:
    iops = volume.iops
    if not iops and volume.type in ("io1", "io2"):
        return _VolumeFault(f"is {volume.type}, and has no iops", "set iops, or use gp3", "iops")
    if iops and volume.type == "gp2":
        return _VolumeFault("is gp2, and sets iops", "remove iops, or use gp3", "iops", certain=False)
    if (
        iops
        and volume.type == "gp3"
        and volume.size
        and iops > max(_GP3_BASELINE_IOPS, _GP3_IOPS_PER_GIB * volume.size)
    ):
        what = f"has {iops} iops on {volume.size} GiB, and gp3 allows {_GP3_IOPS_PER_GIB} for each GiB"
        return _VolumeFault(what, "lower iops, or raise volumeSize", "iops")
    return None


def _encryption(volume: Volume) -> _VolumeFault | None:
    if not volume.is_encrypted and not volume.is_from_snapshot and volume.has_key:
        return _VolumeFault("has a kmsKeyId, and is not encrypted", "set encrypted to true", "encrypted", certain=False)
    return None


def volume_faults(holder: Entity, volumes: list[Volume], path: str) -> Faults:
    """An unknown setting of one volume hides no other fault."""
    questions = [(volume, test) for volume in volumes for test in (_throughput, _iops, _encryption)]
    for (volume, _), found in passing(questions, lambda it: it[1](it[0])).items():
        yield violation(
            holder,
            f"In {holder}, {volume} {found.what}.",
            effect=f"EC2 {'refuses' if found.certain else 'may refuse'} every launch.",
            fix=found.fix,
            certain=found.certain,
            path=f"{path}.ebs.{found.key}",
            kind="invalid-volume",
            detail=volume.identity,
        )

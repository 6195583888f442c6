"""The check that clusters and managed node groups share on the form of `version`."""

import re

from ...model import Entity, like
from ...model.eks.declared_version import DeclaredVersion
from ...model.eks.version import TRUNCATED, is_well_formed
from ..fault import Edit, Faults, violation


def malformed_version(holder: Entity) -> Faults:
    given = DeclaredVersion.of(holder).given
    if given is None or is_well_formed(given):
        return
    meant, fix = None, "give a version of the form 1.<minor>"
    if given in TRUNCATED:
        meant = like(given, given + "0")
        fix = f'write it in quotes, as "{meant}": YAML reads it as a number, and drops the zero'
    elif (found := re.search(r"1\.\d\d", given)) is not None:
        meant = like(given, found[0])
        fix = f'write it as "{meant}"'
    yield violation(
        holder,
        f'{holder} has the version "{given}".',
        effect='EKS refuses it: "unsupported Kubernetes version".',
        fix=fix,
        path="version",
        edits=[Edit(holder, "version", meant if type(meant) is str else None)],  # a secret stays out of the report
    )

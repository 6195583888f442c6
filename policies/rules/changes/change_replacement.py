"""A change replaces a cluster or a VPC, or deletes a node group before it creates the new one.

Why: Some inputs cannot be changed in place, and a replacement is one line among many in a preview. A new cluster is
empty, and a new VPC takes everything in it along. A node group with a fixed name is deleted first, so its pods have
nowhere to go until the new nodes join. A cluster or a VPC that is renamed with no alias is replaced too.

Example:
    # Deployed with instance_types=["m6i.large"].
    aws.eks.NodeGroup("workers", node_group_name="workers", instance_types=["m7i.large"], ...)

Use instead:
    # With a generated name, the new group is running before the old one is deleted.
    aws.eks.NodeGroup("workers", instance_types=["m7i.large"], ...)

Fix: Undo the change to the input that the message names, or list it in `ignoreChanges`. After a rename, add an alias.
Where a new cluster or VPC is intended, create it beside the old one, and delete that in a later update.

Errors:
    ResourceInUseException: NodeGroup already exists with name
    ResourceInUseException: Cluster has nodegroups attached

References:
    https://github.com/hashicorp/terraform-provider-aws/blob/v6.46.0/internal/service/eks/cluster.go
    https://github.com/hashicorp/terraform-provider-aws/blob/v6.46.0/internal/service/eks/node_group.go
    https://github.com/pulumi/pulumi-terraform-bridge/blob/master/pkg/tfbridge/schema.go
    https://github.com/aws/aws-cdk/issues/26931
"""

from ...model import listed
from ...model.change.plan import Departure
from ...model.change.replacements import Recreated
from ..fault import Edit, Fault, Faults, violation
from ..rule import Level, Rule
from ._wording import fate

rule = Rule("change-replacement", Level.ADVISORY, __doc__, explained_by=["change-create-conflict"])


@rule.check(Recreated)
def replaced(new: Recreated) -> Faults:
    replacement = new.replacement
    if new.is_node_group:
        if replacement and replacement.is_deleted_first and not new.goes_with_its_cluster(replacement):
            yield _deleted_first(new, replacement)
    elif replacement:
        paths = [cause.path for cause in replacement.causes]
        undo = f"undo the change to {listed(paths)}, or list it in ignoreChanges. " if paths else ""
        yield _fault(
            new,
            replacement,
            effect=_loss(new, is_deleted_first=replacement.is_deleted_first),
            fix=f"{undo or 'find the cause with `pulumi preview --diff`. '}If you do want a new {new.label}, create "
            "it beside this one, move the workloads, and delete this one in a later update",
        )
    elif old := new.renamed_from:
        old_one = "the one under its old parent" if old.name == new.resource.name else new.other(old)
        yield violation(
            new,
            f"{new} is created, and {old_one} is deleted, as happens after a rename or a move with no alias.",
            effect=_loss(new, is_deleted_first=False),
            fix=f"if they are the same {new.label}, give it the alias {old.urn}. If not, keep the old one until "
            "the workloads have moved",
            kind="renamed",
        )


def _loss(new: Recreated, *, is_deleted_first: bool) -> str:
    if not new.is_cluster:
        return "Its subnets, gateways and security groups are replaced too, and a cluster cannot move to the new VPC."
    when = "before the new one is created" if is_deleted_first else "at the end of the update"
    return f"The old cluster is deleted {when}, with everything that runs in it. The new one starts empty."


def _deleted_first(group: Recreated, replacement: Departure) -> Fault:
    if replacement.goes_with:
        source = group.other(replacement.goes_with)
        reason, fix = f"{source} is deleted first", f"add a new {source.label} beside the old one, and use that"
    elif key := replacement.fixed_name_input:
        reason, fix = f"its {key} is fixed", f"leave {key} out, so that Pulumi generates a name for the new group"
    else:
        reason, fix = "deleteBeforeReplace is set", "remove deleteBeforeReplace"
    return _fault(
        group,
        replacement,
        effect=f"Since {reason}, the old nodes are drained and deleted before any new one starts.",
        fix=f"{fix}. Or add a second group first, and remove this one in a later update",
        kind="deleted-first",
    )


def _fault(new: Recreated, replacement: Departure, *, effect: str, fix: str, kind: str = "") -> Fault:
    paths = [cause.path for cause in replacement.causes]
    unknown = [cause.path for cause in replacement.causes if not cause.is_known]
    sources = dict.fromkeys(source for path in unknown for source in new.sources_of(path))
    origin = f" The value comes from {listed(sources)}, which this change creates or replaces." if sources else ""
    return violation(
        new,
        f"{fate(new, replacement)}.{origin}",
        effect=effect,
        fix=fix,
        certain=replacement.is_certain,
        path=paths[0] if paths else "",
        kind=kind,
        edits=[Edit(new, path) for path in paths],
    )

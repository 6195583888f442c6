"""A new resource needs a block, an address, a route or a name that an old one still holds.

Why: Pulumi creates new resources and replacements first, and deletes old ones at the end of the update. So a subnet
that is resized, a NAT gateway that moves with its Elastic IP, and anything that is renamed with no alias, all meet
their old selves in AWS. So does a route or a security group rule that moves between an inline list and a resource of
its own.

Example:
    # Deployed with cidr_block="10.0.0.0/20".
    aws.ec2.Subnet("private-a", vpc_id=vpc.id, cidr_block="10.0.0.0/18", availability_zone="us-west-2a")

Use instead:
    aws.ec2.Subnet("private-a", vpc_id=vpc.id, cidr_block="10.0.64.0/18", availability_zone="us-west-2a")

Fix: After a rename, add an alias. For a replacement, take a free block or a new address, or set `deleteBeforeReplace`
if the gap does no harm. For a route or a rule that AWS already has, use the `import` option. Otherwise delete the old
resource in one update, and create the new one in the next.

Errors:
    InvalidSubnet.Conflict: The CIDR conflicts with another subnet
    RouteAlreadyExists: The route identified by 0.0.0.0/0 already exists
    Resource.AlreadyAssociated: Elastic IP address is already associated
    Resource.AlreadyAssociated: the specified association for route table conflicts with an existing association
    InvalidIPAddress.InUse
    InvalidGroup.Duplicate
    InvalidPermission.Duplicate: the specified rule already exists
    ResourceInUseException: Cluster already exists with name
    EntityAlreadyExists

References:
    https://github.com/pulumi/pulumi-awsx/issues/520
    https://github.com/pulumi/pulumi-aws/issues/1483
    https://github.com/hashicorp/terraform-provider-aws/issues/199
    https://github.com/hashicorp/terraform-provider-aws/issues/73
    https://github.com/pulumi/pulumi/issues/450
"""

from ...model.change.claims import Claimant, Conflict
from ...model.change.moved_routes import LiveTable, NewRoute
from ...model.change.moved_rules import NewRules
from ..fault import Edit, Faults, violation
from ..rule import Level, Rule
from ._wording import fate

rule = Rule("change-create-conflict", Level.MANDATORY, __doc__)

_FREE = {"block": "give it a free block", "address": "give it another address", "name": "give it another name"}


@rule.check(Claimant)
def still_held(new: Claimant) -> Faults:
    for conflict in new.conflicts():
        claim = conflict.claim
        cause, fix = _situation(new, conflict)
        refusal = f"AWS {'will' if conflict.is_certain else 'may'} refuse to create it"
        effect = f"{refusal} ({claim.error})" if claim.error else refusal
        if claim.kind == "association":
            effect += ", or deleting the old one will undo the new one"
        yield violation(
            new,
            f"{cause}.",
            effect=f"{effect}.",
            fix=fix,
            certain=conflict.is_certain,
            path="" if claim.kind == "route" else claim.path,
            kind=f"{claim.kind}-still-held",
        )


def _situation(new: Claimant, conflict: Conflict) -> tuple[str, str]:
    """The cause and the fix."""
    holder, wanted = conflict.holder, new.wanted(conflict)
    old, is_itself = new.other(holder.old), holder.successor is new.resource
    overlap = conflict.held != conflict.value
    otherwise = f"{_FREE[conflict.claim.kind]}, or " if new.can_choose_another(conflict.claim) else ""
    if not old.exists:
        cause = f"{new} needs {wanted}, and an interrupted update may already have created {old} with it"
        return cause, "run `pulumi refresh`, which asks whether that resource was created"
    subject = f"{fate(new, holder)}. The new one" if is_itself else f"{new}"
    held = conflict.held if overlap else "it"
    needs = f"{subject} needs {wanted}, and {'the old one' if is_itself else old} holds {held}"
    if holder.is_retained:
        adopt = "" if is_itself or overlap else "adopt the old one with an alias or the import option, or "
        return (
            f"{needs}: retainOnDelete keeps the old one in AWS",
            f"{adopt}{otherwise}remove retainOnDelete in an update before this one, and preview again",
        )
    if holder.is_leftover:
        return (
            f"{needs}: an earlier update replaced that, and did not get to delete it",
            f"{otherwise}first run an update without this change, which deletes it",
        )
    if holder.is_deleted_first:
        return f"{needs}. That is deleted first, but nothing makes this one wait", f"add {old} to dependsOn"
    if is_itself:
        condition = "nothing runs in it" if conflict.claim.kind == "block" else "you can do without it for some minutes"
        return f"{needs} until the end of the update", f"{otherwise}set deleteBeforeReplace if {condition}"
    if holder.successor:
        return (
            f"{needs} until the end of the update, when its replacement is complete",
            f"{otherwise}replace {old} in one update, and create this one in the next",
        )
    alias = f"if it is the same {new.label} renamed or moved, give it the alias {holder.old.urn}. If not, "
    return (
        f"{needs} until it is deleted at the end of the update",
        f"{'' if overlap else alias}{otherwise}delete the old one in one update, and create this one in the next",
    )


@rule.check(NewRoute)
def route_left_in_table(route: NewRoute) -> Faults:
    if left := route.already_in_table:
        source = "from its inline routes" if left.was_inline else "according to the state"
        yield violation(
            route,
            f"{route} adds the route to {left.destination} to {left.table}, which already has it {source}.",
            effect="Leaving routes off a table does not delete them, so AWS "
            f"{'will' if left.was_inline else 'may'} refuse the new one (RouteAlreadyExists).",
            fix=f'adopt the route: give this resource the option import="{left.import_id}" (import_ in Python), '
            "and the target that the route has now",
            certain=left.was_inline,
        )


@rule.check(LiveTable)
def route_moved_inline(table: LiveTable) -> Faults:
    for route, holder in table.routes_moved_inline():
        old = table.other(holder.old)
        deleted = "" if holder.is_retained else ", or deleting the old resource at the end will take the route away"
        yield violation(
            route,
            f"{route} takes the place of {old}, which still holds that destination.",
            effect=f"AWS may refuse the inline route (RouteAlreadyExists){deleted}.",
            fix=f"keep the Route resource. Or hand the route over: set retainOnDelete on {old} and deploy, run "
            "`pulumi refresh`, and only then move it inline",
            certain=holder.is_certain and not holder.is_retained,
            edits=[Edit(table, "routes")],
        )


@rule.check(NewRules)
def permission_still_held(new: NewRules) -> Faults:
    for declared, group, permission, holder in new.repeated():
        refusal = "AWS will refuse the new rule (InvalidPermission.Duplicate)"
        if holder is None:
            source, effect = "its inline rules", f"Leaving them off the group does not revoke them, so {refusal}."
            fix = "adopt the rule with the import option, or keep it inline"
        elif declared.holder:
            source, effect = f"{new.other(holder.old)}", f"Either {refusal}, or deleting the old one will revoke it."
            fix = (
                f"keep {source}. Or hand the rule over: set retainOnDelete on it and deploy, run `pulumi refresh`, "
                "and only then move it inline"
            )
        elif holder.successor is new.resource:
            source, effect = "the rule that this one replaces", f"That is deleted last, so {refusal}."
            fix = "put what you add in a rule of its own, or set deleteBeforeReplace if the traffic can stop briefly"
        else:
            source, effect = f"{new.other(holder.old)}", f"That is deleted last, so {refusal}."
            fix = (
                f"if only its name or parent changed, give it the alias {holder.old.urn}. If not, deploy "
                "retainOnDelete on the old one first, and adopt the rule with the import option"
            )
        subject, owner = (f"An inline rule of {group}", "the group") if declared.holder else (declared, group)
        yield violation(
            declared,
            f"{subject} allows {permission}, which {owner} already has from {source}.",
            effect=effect,
            fix=fix,
            certain=holder is None or holder.is_certain,
            detail=f"{permission}" if declared.holder else "",
        )

"""A subnet, a security group or a capacity reservation is deleted or replaced while something that stays uses it.

Why: Pulumi orders deletes by the references inside one program. It does not see a literal id, an input that
`ignoreChanges` holds back, or another stack. And a replacement that deletes first, as that of a security group with a
fixed name does, is tried while the old one is still attached. EC2 then refuses the delete after a long wait, or it
succeeds and the next node fails to launch.

Example:
    # Deployed with another description, and attached to a running cluster.
    aws.ec2.SecurityGroup("control-plane", name="control-plane", description="API access", vpc_id=vpc.id)

Use instead:
    # With a generated name, the new group is attached before the old one is deleted.
    aws.ec2.SecurityGroup("control-plane", description="API access", vpc_id=vpc.id)

Fix: Add the new resource beside the old one, move everything that uses the old one, and delete that last. Across
stacks, these are three updates. To stop managing a resource and keep it, deploy `retainOnDelete` first. Another stack
is checked only if it is in view: list it in `external-resources`.

Errors:
    DependencyViolation: resource sg-… has a dependent object
    DependencyViolation: The subnet has dependencies and cannot be deleted
    InvalidSubnetID.NotFound
    InvalidGroup.NotFound

References:
    https://docs.aws.amazon.com/AWSEC2/latest/APIReference/API_DeleteSubnet.html
    https://docs.aws.amazon.com/AWSEC2/latest/UserGuide/capacity-reservations-release.html
    https://github.com/hashicorp/terraform-provider-aws/issues/27476
    https://github.com/aws/containers-roadmap/issues/170
"""

from ...model import listed
from ...model.change.uses import Use, User, WholeStack
from ..fault import Edit, Fault, Faults, violation, warning
from ..rule import Level, Rule
from ._wording import fate

rule = Rule("change-delete-in-use", Level.MANDATORY, __doc__)

_REFUSED = "EC2 will refuse to delete it (DependencyViolation)"


@rule.check(User)
def used_in_this_stack(user: User) -> Faults:
    for use in user.uses():
        if use.is_until_updated:
            yield _deleted_too_early(use)
            continue
        old = user.other(use.departure.old)
        step = "take that out of ignoreChanges and use" if user.ignores(use.path) else "use the id output of"
        yield violation(
            user,
            f"{fate(old, use.departure)}, but {_named(user)} still has its id in {use.path}.",
            effect=_effect(use),
            fix=f"{step} a {old.label} that stays, or keep {old} as it is",
            certain=use.is_certain,
            path=use.path,
            kind="still-used",
            detail=old.resource.name,
        )


@rule.check(User)
def old_nodes_keep_the_group(template: User) -> Faults:
    for group, departure in template.nodes_left_behind():
        old = template.other(departure.old)
        yield warning(
            group,
            f"{fate(old, departure)}, and the running nodes of {group} keep it when {template} changes.",
            effect=f"While they run, {_REFUSED}.",
            fix=f"keep {old} until the nodes have been replaced, and delete it in a later update",
            detail=old.resource.name,
        )


@rule.check(WholeStack)
def used_in_another_stack(stack: WholeStack) -> Faults:
    for uses in stack.uses_elsewhere().values():
        worst = max(uses, key=lambda use: use.is_certain)
        departure = worst.departure
        old, victims = stack.other(departure.old), listed(_named(use.user) for use in uses)
        stacks = listed(dict.fromkeys(use.user.resource.stack_name for use in uses))
        at = stack.other(departure.successor) if departure.successor else stack
        keep = f"keep {old} as it is, and add the new one beside it" if departure.successor else f"keep {old} for now"
        renamed = "" if departure.successor else ". If it was only renamed, give it an alias"
        yield violation(
            at,
            f"{fate(old, departure)}, but it is still used by {victims}.",
            effect=_effect(worst),
            fix=f"{keep}. Update {stacks} to do without it, and delete it after that{renamed}",
            certain=worst.is_certain,
            detail=old.resource.name,
            edits=[Edit(at), *(Edit(use.user, use.path) for use in uses)],
        )


def _deleted_too_early(use: Use) -> Fault:
    user, departure = use.user, use.departure
    old = user.other(departure.old)
    if departure.goes_with:
        reason, fix = f"along with {user.other(departure.goes_with)}", "keep that from being replaced"
    elif key := departure.fixed_name_input:
        reason, fix = f"since its {key} is fixed", f"leave {key} out, so that the new one can be created first"
    else:
        reason, fix = "by deleteBeforeReplace", "remove deleteBeforeReplace"
    return violation(
        user,
        f"{fate(old, departure)}. The old one is deleted first, {reason}, while {_named(user)} still uses it.",
        effect=f"{'While' if use.is_certain else 'If'} it is attached, {_REFUSED}, and the update will stop there.",
        fix=f"add a second {old.label}, move to it, and remove the old one in a later update. Or {fix}",
        certain=use.is_certain,
        path=use.path,
        kind="deleted-first",
        detail=old.resource.name,
        edits=[Edit(user.other(departure.successor or user.resource)), Edit(user, use.path)],
    )


def _named(user: User) -> str:
    return f"{user} (which launches {listed(user.launchers)})" if user.launchers else f"{user}"


def _effect(use: Use) -> str:
    if use.is_of_reservation:
        if use.is_certain:
            return "Running instances carry on, but new ones will fail to launch."
        return "Running instances carry on, but whatever starts with this id gets no reserved capacity, or fails."
    return f"While anything is attached, {_REFUSED}. If it is deleted, whatever next needs that id will fail."

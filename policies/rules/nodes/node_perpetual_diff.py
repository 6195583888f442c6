"""A group has a value that shows as a change on every preview, or that never rolls out.

Why: EKS reads `$Latest` and `$Default` back as a number, so a managed group shows a diff on every preview. On an
Auto Scaling group `$Latest` never changes, so it never starts an `instanceRefresh`. An `autoscaling.Tag` on a group
that the stack also manages is removed by the group, and added back by the tag.

Example:
    aws.eks.NodeGroup("workers", launch_template={"id": template.id, "version": "$Latest"}, ...)

Use instead:
    version = template.latest_version.apply(str)
    aws.eks.NodeGroup("workers", launch_template={"id": template.id, "version": version}, ...)

Fix: Pass the template's `latestVersion`, and put tags in the group's own `tags`.

References:
    https://www.pulumi.com/registry/packages/aws/api-docs/eks/nodegroup/
    https://www.pulumi.com/registry/packages/aws/api-docs/autoscaling/group/
"""

from ...model import Fleet, ManagedGroup, ScalingGroup, ScalingTag
from ..fault import Edit, Faults, violation
from ..rule import Level, Rule

rule = Rule("node-perpetual-diff", Level.ADVISORY, __doc__)

_USE_NUMBER = "pass the template's latestVersion output"


@rule.check(ManagedGroup, local=True)
def named_version(group: ManagedGroup) -> Faults:
    if not group.resource.ignores("launchTemplate.version") and group.template_version in ("$Latest", "$Default"):
        cause = f"{group} gives its template's version as {group.template_version}."
        yield violation(
            group,
            cause,
            effect="EKS stores a number, so every preview shows a change.",
            fix=_USE_NUMBER,
            path="launchTemplate.version",
        )


@rule.check(Fleet, local=True)
def refresh_never_starts(group: Fleet) -> Faults:
    if not isinstance(group, ScalingGroup):
        return
    if (path := group.latest_version_path) and not group.resource.ignores(path) and group.has_instance_refresh:
        cause = f"{group} has an instanceRefresh, and gives its template's version as $Latest."
        yield violation(
            group,
            cause,
            effect="A new version does not change the group, so no refresh starts.",
            fix=_USE_NUMBER,
            path=path,
        )


@rule.check(ScalingTag)
def separate_tag(tag: ScalingTag) -> Faults:
    # The group behind a managed node group is EKS's, and is in no program.
    for group in tag.group.sure:
        if not group.resource.is_stub and not group.resource.ignores("tags"):
            cause = f"{tag} is put on {group}, which manages its own tags."
            yield violation(
                tag,
                cause,
                effect="Every update removes the tag or adds it back.",
                fix="move it into the group's tags",
                edits=[Edit(group, "tags"), Edit(tag)],
            )

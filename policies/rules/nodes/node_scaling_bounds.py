"""A group's minimum, desired and maximum sizes contradict each other.

Why: EKS refuses a managed group unless `minSize` ≤ `desiredSize` ≤ `maxSize`, and `updateConfig.maxUnavailable` is at
most `maxSize`. The provider sends all three sizes on any change, even one that `ignoreChanges` keeps at its old value.
Auto Scaling refuses a new group in the same way. On a group that exists it moves the desired size into the new bounds,
so there the rule only warns.

Example:
    aws.eks.NodeGroup("workers", scaling_config={"min_size": 1, "desired_size": 0, "max_size": 3}, ...)

Use instead:
    aws.eks.NodeGroup("workers", scaling_config={"min_size": 0, "desired_size": 0, "max_size": 3}, ...)

Fix: Keep the desired size between the minimum and the maximum.

Errors:
    can't be greater than desired size
    InvalidParameterException: minSize can't be greater than desiredSize
    InvalidParameterException: desiredSize can't be greater than maxSize
    InvalidParameterException: max-unavailable must be within the range 1 and max size of the node group
    must be between the specified min size

References:
    https://docs.aws.amazon.com/autoscaling/ec2/APIReference/API_UpdateAutoScalingGroup.html
    https://github.com/sassoftware/viya4-iac-aws/issues/298
    https://github.com/hashicorp/terraform-provider-aws/issues/26535
"""

from collections.abc import Callable, Mapping

from ...model import Fleet, ManagedGroup, ScalingGroup, passing
from ...model.core.novelty import is_new
from ...model.eks.managed_inputs import ManagedInputs
from ..fault import Edit, Faults, violation
from ..rule import Level, Rule

rule = Rule("node-scaling-bounds", Level.MANDATORY, __doc__)

Sizes = Mapping[str, Callable[[], int | None]]
"""Each size by its property. One is read only when needed, so that an unknown one hides no fault in the others."""


def _out_of_order(group: Fleet, sizes: Sizes, pairs: list[tuple[str, str]], effect: str, *, certain: bool) -> Faults:
    """Reports the first pair of properties whose first is larger than its second."""

    def exceeds(pair: tuple[str, str]) -> bool:
        low, high = (sizes[path]() for path in pair)
        return low is not None and high is not None and low > high

    for low, high in list(passing(pairs, exceeds))[:1]:
        low_name, high_name = (path.rpartition(".")[2] for path in (low, high))
        fix = f"lower {low_name}, or raise {high_name}"
        if group.exists and (ignored := next(filter(group.resource.ignores, (low, high)), None)):
            fix += f" (ignoreChanges keeps {ignored} as the state has it)"
        yield violation(
            group,
            f"{group} has a {low_name} of {sizes[low]()}, which is more than its {high_name} of {sizes[high]()}.",
            effect=effect,
            fix=fix,
            certain=certain,
            path=low,
            kind="above",
            detail=high_name,
            edits=[Edit(group, low), Edit(group, high)],
        )


@rule.check(ManagedGroup, local=True)
def managed_sizes(group: ManagedGroup) -> Faults:
    inputs = ManagedInputs.of(group)
    least, desired, most = (f"scalingConfig.{name}Size" for name in ("min", "desired", "max"))
    sizes = {least: lambda: inputs.min_size, desired: lambda: group.desired_size, most: lambda: inputs.max_size}
    pairs = [(least, most), (least, desired), (desired, most)]
    yield from _out_of_order(group, sizes, pairs, "EKS refuses these sizes.", certain=True)


@rule.check(ManagedGroup, local=True)
def unavailable_nodes(group: ManagedGroup) -> Faults:
    inputs = ManagedInputs.of(group)
    if inputs.max_unavailable:
        unavailable, most = "updateConfig.maxUnavailable", "scalingConfig.maxSize"
        sizes = {unavailable: lambda: inputs.max_unavailable, most: lambda: inputs.max_size}
        yield from _out_of_order(group, sizes, [(unavailable, most)], "EKS refuses the group.", certain=True)


@rule.check(Fleet)
def scaling_group_sizes(group: Fleet) -> Faults:
    if not isinstance(group, ScalingGroup):
        return
    sizes = {
        "minSize": lambda: group.min_size,
        "desiredCapacity": lambda: group.desired_capacity or None,  # the provider does not send a 0
        "maxSize": lambda: group.max_size,
    }
    pairs = [("minSize", "maxSize")]
    if not (group.exists and group.resource.ignores("desiredCapacity")):
        pairs += [("minSize", "desiredCapacity"), ("desiredCapacity", "maxSize")]
    is_created = is_new(group)
    effect = (
        "Auto Scaling refuses the group." if is_created else "Auto Scaling refuses the change, or picks another size."
    )
    yield from _out_of_order(group, sizes, pairs, effect, certain=is_created)

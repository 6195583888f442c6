"""An update takes a cluster between authentication modes by a step that EKS refuses.

Why: The only steps are from `CONFIG_MAP` to `API_AND_CONFIG_MAP`, and from that to `API`. None can be undone. The
provider's plan accepts any of them, so the refusal comes in the middle of the update.

Example:
    # Deployed with CONFIG_MAP.
    aws.eks.Cluster("shop", access_config={"authentication_mode": "API"}, role_arn=role.arn, vpc_config=network)

Use instead:
    # Deploy this, add the access entries, and then set API in a second update.
    aws.eks.Cluster(
        "shop", access_config={"authentication_mode": "API_AND_CONFIG_MAP"}, role_arn=role.arn, vpc_config=network
    )

Fix: Go through `API_AND_CONFIG_MAP` in an update of its own. There is no way back but a new cluster.

Errors:
    InvalidParameterException: Unsupported authentication mode update from CONFIG_MAP to API
    InvalidParameterException: Unsupported authentication mode update from API to API_AND_CONFIG_MAP

References:
    https://docs.aws.amazon.com/eks/latest/userguide/setting-up-access-entries.html
    https://eksworkshop.com/docs/security/cluster-access-management/managing
    https://github.com/pulumi/pulumi-eks/issues/1493
"""

from ...model import like
from ...model.change.updates import ClusterUpdate
from ..fault import Edit, Faults, violation
from ..rule import Level, Rule
from ._wording import hedged

rule = Rule("change-authentication-mode", Level.MANDATORY, __doc__)

_PATH = "accessConfig.authenticationMode"
_MODES = ("CONFIG_MAP", "API_AND_CONFIG_MAP", "API")


@rule.check(ClusterUpdate)
def refused_step(cluster: ClusterUpdate) -> Faults:
    step = cluster.step(_PATH, unrecorded=_MODES[0])
    if not step or step.old not in _MODES or step.new not in _MODES:
        return
    size = _MODES.index(step.new) - _MODES.index(step.old)
    if size > 1:
        kind, mode, effect = "skipped-mode", like(step.new, _MODES[1]), "EKS does not skip the mode between them"
        fix = (
            f"set it to {mode} and deploy. Give every role in aws-auth an access entry, and then set {step.new} in "
            "a second update. If the mode was changed outside the program, run `pulumi refresh` first"
        )
    elif size < 0:
        kind, mode, effect = "step-back", step.old, "EKS never goes back to an earlier mode"
        fix = f"keep {step.old}, and grant access with access entries"
    else:
        return
    yield violation(
        cluster,
        hedged(f"The authentication mode of {cluster} goes from {step.old} to {step.new}", step.doubt),
        effect=f"{effect}, and will refuse the update.",
        fix=fix,
        certain=not step.doubt,
        path=_PATH,
        kind=kind,
        edits=[Edit(cluster, _PATH, mode)],
    )

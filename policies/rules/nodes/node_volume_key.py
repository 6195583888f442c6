"""Node volumes are encrypted with a KMS key that Auto Scaling may not use.

Why: Auto Scaling launches instances as its service-linked role, which the default key policy leaves out. The
instances are then terminated as they start. Keys outside the stack are not judged.

Example:
    key = aws.kms.Key("volumes")
    aws.ec2.LaunchTemplate("nodes", block_device_mappings=[{"ebs": {"encrypted": "true", "kms_key_id": key.arn}}])

Use instead:
    key = aws.kms.Key("volumes")
    aws.kms.Grant("autoscaling", key_id=key.id, grantee_principal=auto_scaling_service_role_arn, operations=[...])
    aws.ec2.LaunchTemplate("nodes", block_device_mappings=[{"ebs": {"encrypted": "true", "kms_key_id": key.arn}}])

Fix: Allow `AWSServiceRoleForAutoScaling` in the key's policy, or give it a `kms.Grant`.

Errors:
    Client.InternalError: Client error on launch
    Client.InvalidKMSKey.InvalidState

References:
    https://github.com/terraform-aws-modules/terraform-aws-eks/issues/997
"""

from ...model import Fleet, Launch, ScalingGroup, like
from ..fault import Edit, Faults, violation
from ..rule import Level, Rule

rule = Rule("node-volume-key", Level.ADVISORY, __doc__)

_SERVICE_ROLE = "AWSServiceRoleForAutoScaling"
_KEY_PATH = "blockDeviceMappings.ebs.kmsKeyId"


@rule.check_launches(Fleet)
def role_not_admitted(launch: Launch) -> Faults:
    fleet, template = launch.fleet, launch.template
    if not fleet.is_group or template is None or not template.volume_keys:
        return
    arn = fleet.service_role if isinstance(fleet, ScalingGroup) else None
    role = like(arn, arn.rpartition("/")[2]) if arn else _SERVICE_ROLE
    if keys := template.volume_keys.certainly(lambda key: not key.admits(role)):
        yield violation(
            template,
            f"{template} encrypts volumes with {keys}, and no policy or grant admits {role} to it.",
            effect="Instances are terminated as they start.",
            fix="admit the role in the key's policy, or add a kms.Grant for it",
            path=_KEY_PATH,
            detail=f"{role}",
            edits=[*(Edit(key, "policy") for key in keys.items), Edit(template, _KEY_PATH)],
        )

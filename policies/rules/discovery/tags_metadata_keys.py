"""An instance serves its tags as metadata, and has a tag key that metadata refuses.

Why: With `instanceMetadataTags` enabled, a key with a slash or a space fails the launch, and every Kubernetes
tag has a slash. EKS adds such keys to a managed group itself, and has both refused those groups and silently
dropped the setting, so there the rule warns unless the template holds a bad key.

Example:
    aws.ec2.LaunchTemplate("nodes", metadata_options={"instance_metadata_tags": "enabled"})

Use instead:
    aws.ec2.LaunchTemplate("nodes", metadata_options={"instance_metadata_tags": "disabled"})

Fix: Set `instanceMetadataTags` to `disabled`, and read tags through the EC2 API.

Unconfirmed: Whether EKS fails a managed group or drops the setting, where only its own tags have a slash.

Errors:
    is not a valid tag key

References:
    https://github.com/terraform-aws-modules/terraform-aws-eks/issues/1785
    https://github.com/terraform-aws-modules/terraform-aws-eks/issues/1977
    https://github.com/eksctl-io/eksctl/issues/8383
"""

import re
from functools import partial

from ...model import Fleet, Launch, listed
from ..fault import Edit, Faults, violation
from ..rule import Level, Rule

rule = Rule("tags-metadata-keys", Level.MANDATORY, __doc__)

_VALID_KEY = re.compile(r"(?!(\.|\.\.|_index)\Z)[0-9a-zA-Z\-_+=,.@:]{1,255}")
_FIX = "set metadataOptions.instanceMetadataTags to disabled"


@rule.check_launches(Fleet)
def valid_keys(launch: Launch) -> Faults:
    fleet = launch.fleet
    if not launch.exposes_tags:
        return
    disable = Edit(launch.source or fleet, "metadataOptions.instanceMetadataTags", "disabled")
    fault = partial(violation, fleet, fix=_FIX, detail=launch.name, edits=[disable])
    if refused := [key for key in launch.tags.known_keys() if not _VALID_KEY.fullmatch(key)]:
        cause = f"{fleet} has instanceMetadataTags enabled, and its instances get the tag {listed(refused)}."
        yield fault(cause, effect='Every launch fails with "is not a valid tag key".', kind="refused-tag-key")
    elif fleet.is_managed:
        cause = f"{fleet} has instanceMetadataTags enabled, and EKS adds tags with a slash in their keys."
        yield fault(
            cause, effect="EKS either fails the group or drops the setting.", kind="eks-tag-keys", certain=False
        )
    else:
        launch.tags.require_complete()

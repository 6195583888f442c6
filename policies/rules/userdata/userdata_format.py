"""User data is in a format that the image, or EKS, does not take.

Why: When a managed group's template has no `imageId`, EKS merges its own bootstrap into the user data, and for
Amazon Linux it takes only MIME multipart. Bottlerocket takes TOML, and Windows a `<powershell>` block. An
`ami-` id does not show which of these the image is, so there the rule checks only the data's own structure.

Example:
    script = "#!/bin/bash\\ndnf install -y htop"
    template = aws.ec2.LaunchTemplate("nodes", user_data=encode(script))
    aws.eks.NodeGroup("nodes", launch_template={"id": template.id, "version": ...}, ...)

Use instead:
    script = "#!/bin/bash\\ndnf install -y htop"
    header = 'MIME-Version: 1.0\\nContent-Type: multipart/mixed; boundary="PART"\\n\\n'
    part = f"--PART\\nContent-Type: text/x-shellscript\\n\\n{script}\\n--PART--\\n"
    template = aws.ec2.LaunchTemplate("nodes", user_data=encode(header + part))
    aws.eks.NodeGroup("nodes", launch_template={"id": template.id, "version": ...}, ...)

Fix: Wrap the script in a MIME multipart document, or use the format of the group's `amiType`.

Unconfirmed: That EKS refuses to merge a NodeConfig that is not inside a MIME document.

Errors:
    Ec2LaunchTemplateInvalidConfiguration: User data was not in the MIME multipart format
    NodeCreationFailure: Instances failed to join the kubernetes cluster

References:
    https://docs.aws.amazon.com/eks/latest/userguide/launch-templates.html
    https://github.com/terraform-aws-modules/terraform-aws-eks/issues/2955
    https://github.com/hashicorp/terraform-provider-aws/issues/15007
"""

from ...model import Family, Launch, NodePool, listed
from ...model.compute.image import AMAZON_LINUX
from ...model.reach import NEVER_JOINS
from ...model.userdata import Flaw, Format
from ..fault import Faults, violation
from ..rule import Level, Rule

rule = Rule("userdata-format", Level.MANDATORY, __doc__)

_USE_MIME = "wrap it in a MIME multipart document, with a text/x-shellscript part for a script"
_LINUX_FORMATS = (Format.MIME, Format.SCRIPT, Format.CLOUD_CONFIG, Format.BOOTHOOK, Format.NODE_CONFIG)
_FIXES = {
    Flaw.LATE_HEADERS: "start the very first line with the headers, unindented",
    Flaw.NO_PARTS: "start each part with two hyphens and the boundary, unindented",
    Flaw.NO_BLANK_LINE: "leave a blank line between each part's headers and its content",
}


@rule.check_launches(NodePool)
def fits_image(launch: Launch) -> Faults:
    holder = launch.user_data_holder
    if holder is None or (data := holder.user_data) is None or (data.is_wrongly_plain and not data.lacks_only_padding):
        return
    document, subject = launch.bootstrap.document, f"The user data of {holder}"
    if document.format is Format.EMPTY:
        return
    if launch.is_merged_by_eks and launch.is_amazon_linux and (data.is_gzipped or document.format is not Format.MIME):
        yield violation(
            holder,
            f"{subject} is {'gzipped' if data.is_gzipped else document.format.value}, and EKS has to "
            "merge it with its own.",
            effect='EKS fails the group with "User data was not in the MIME multipart format".',
            fix="do not compress it" if data.is_gzipped and document.format is Format.MIME else _USE_MIME,
            certain=data.is_gzipped or document.format is not Format.NODE_CONFIG,
            path=data.key,
            kind="not-mime",
        )
    elif wanted := _other_format_wanted(launch):
        cause = (
            f"{subject} is {_described(launch)}, and the image is "
            f"{launch.family.value if launch.family else 'Bottlerocket'}."
        )
        yield violation(
            holder, cause, effect=NEVER_JOINS, fix=f"write it as {wanted}", path=data.key, kind="other-format"
        )
    elif document.flaw:
        # cloud-init copes with a missing blank line before a script. nodeadm does not.
        certain = document.flaw is not Flaw.NO_BLANK_LINE or launch.runs_nodeadm
        effect = "It cannot be parsed, so its parts are lost and the nodes may never join."
        yield violation(
            holder,
            f"{subject} {document.flaw.value}.",
            effect=effect,
            fix=_FIXES[document.flaw],
            certain=certain,
            path=data.key,
            kind="broken-mime",
        )
    elif launch.bootstrap.has_invalid_node_config:
        cause = f"{subject} has a NodeConfig that is not valid YAML."
        yield violation(
            holder,
            cause,
            effect=NEVER_JOINS,
            fix="correct its syntax and indents",
            certain=False,
            path=data.key,
            kind="invalid-node-config",
        )
    elif (
        launch.has_own_image
        and document.format is Format.TOML
        and (lacking := launch.bootstrap.lacks_bottlerocket_settings())
    ):
        yield violation(
            holder,
            f"{subject} lacks {listed(lacking)} in settings.kubernetes.",
            effect=NEVER_JOINS,
            fix="add what it lacks",
            path=data.key,
            kind="incomplete-settings",
        )


def _described(launch: Launch) -> str:
    found = launch.bootstrap.document.format
    return "not valid TOML" if found is Format.TOML and launch.bootstrap.toml is None else found.value


def _other_format_wanted(launch: Launch) -> str | None:
    bootstrap, family = launch.bootstrap, launch.family
    found = bootstrap.document.format
    if family is Family.BOTTLEROCKET or (family is None and found is Format.TOML):
        return "TOML" if bootstrap.toml is None else None
    if family is Family.WINDOWS:
        is_foreign = found in (*_LINUX_FORMATS, Format.TOML) or launch.is_merged_by_eks or bootstrap.runs_windows_script
        return "a <powershell> block" if found is not Format.POWERSHELL and is_foreign else None
    if family in AMAZON_LINUX and found in (Format.TOML, Format.POWERSHELL):
        return "a NodeConfig" if family is Family.AL2023 else "a script that runs /etc/eks/bootstrap.sh"
    if (
        family is Family.AL2
        and launch.has_own_image
        and bootstrap.has_node_config
        and not bootstrap.mentions("bootstrap.sh")
    ):
        return None if bootstrap.runs_nodeadm else "a script that runs /etc/eks/bootstrap.sh"
    return None

"""User data holds a script that cloud-init will not run.

Why: cloud-init ignores text that does not start with `#!` or another of its markers, and a byte order mark hides the
marker. On AL2023 it also fails a script with white space before `#!`, and a MIME script part with no `#!` at all.

Example:
    aws.ec2.LaunchTemplate("nodes", user_data=encode("/etc/eks/bootstrap.sh shop"))

Use instead:
    aws.ec2.LaunchTemplate("nodes", user_data=encode("#!/bin/bash\\n/etc/eks/bootstrap.sh shop"))

Fix: Make `#!/bin/bash` the very first bytes of the script.

Errors:
    Unhandled non-multipart (text/x-not-multipart) userdata
    Exec format error
    NodeCreationFailure: Instances failed to join the kubernetes cluster

References:
    https://github.com/eksctl-io/eksctl/issues/3208
    https://github.com/sassoftware/viya4-iac-aws/issues/317
"""

from ...model import Family, Launch, NodePool
from ...model.compute.image import AMAZON_LINUX
from ...model.userdata import Format
from ..fault import Faults, violation
from ..rule import Level, Rule

rule = Rule("userdata-shebang", Level.MANDATORY, __doc__)

_FIX = "make #!/bin/bash the very first line"


@rule.check_launches(NodePool)
def unmarked_script(launch: Launch) -> Faults:
    bootstrap, holder = launch.bootstrap, launch.holder
    # Where EKS merges the data, or the image is not Linux, the fault is userdata-format's.
    if (
        bootstrap.document.format is not Format.UNMARKED
        or launch.is_merged_by_eks
        or launch.family not in (None, *AMAZON_LINUX)
    ):
        return
    certain = bool(bootstrap.calls) or launch.family is not None or bootstrap.document.text.startswith("\ufeff#!")
    if certain or bootstrap.looks_like_script:
        has_bom = bootstrap.starts_with_bom
        yield violation(
            holder,
            f"The user data of {holder} {'starts with a byte order mark' if has_bom else 'has no #! line'}.",
            effect="cloud-init ignores it"
            + (", so bootstrap.sh never runs and the nodes never join." if bootstrap.calls else "."),
            fix="save the file as UTF-8 without a byte order mark" if has_bom else _FIX,
            certain=certain,
            path=launch.user_data_path,
        )


@rule.check_launches(NodePool)
def not_executable(launch: Launch) -> Faults:
    document, holder = launch.bootstrap.document, launch.holder
    scripts = [part for part in document.of_format(Format.SCRIPT) if not part.lacks_blank_line]
    broken = next((it for it in scripts if (it.starts_with_space or not it.has_shebang) and it.has_code), None)
    if broken is None or document.flaw or launch.family not in (None, Family.AL2023):
        return
    if document.format is Format.MIME or not launch.is_merged_by_eks:
        fault = "white space before its #! line" if broken.has_shebang else "no #! line"
        yield violation(
            holder,
            f"The user data of {holder} has a script with {fault}.",
            effect=f"On {'this' if launch.runs_nodeadm else 'an AL2023 or Ubuntu'} image it fails with "
            '"Exec format error", and never runs.',
            fix=f"{_FIX} of the script",
            certain=launch.runs_nodeadm,
            path=launch.user_data_path,
        )

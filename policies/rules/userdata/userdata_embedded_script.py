"""User data writes a script through an unquoted heredoc, which empties the script's variables.

Why: The shell expands `$NAME` while it writes the file, before the script has set it. pulumi-eks embeds
`nodeUserData` this way on Amazon Linux 2. The node still joins, but the script does the wrong thing.

Example:
    eks.NodeGroupV2("nodes", node_user_data="DEVICE=/dev/nvme1n1\\nmkfs.xfs $DEVICE", ...)

Use instead:
    eks.NodeGroupV2("nodes", node_user_data="DEVICE=/dev/nvme1n1\\nmkfs.xfs \\\\$DEVICE", ...)

Fix: Escape each `$` as `\\$`, or quote the heredoc's delimiter.

References:
    https://github.com/pulumi/pulumi-eks/blob/master/nodejs/eks/nodes/userdata.ts
"""

from ...model import Launch, NodePool, listed
from ..fault import Faults, violation
from ..rule import Level, Rule

rule = Rule("userdata-embedded-script", Level.ADVISORY, __doc__)


@rule.check_launches(NodePool)
def emptied_variables(launch: Launch) -> Faults:
    if names := launch.bootstrap.emptied_variables:
        variables = "its variables" if launch.bootstrap.is_secret else listed(f"${name}" for name in names)
        yield violation(
            launch.holder,
            f"The user data of {launch.holder} writes a script through an unquoted heredoc, which expands "
            f"{variables} too early.",
            effect="The script sees empty values. The nodes still join.",
            fix="escape each $ in the script as \\$"
            + ("" if launch.fleet.is_from_pulumi_eks else ", or quote the heredoc's delimiter"),
            path=launch.user_data_path,
        )

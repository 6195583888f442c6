"""The nodes that never joined: suspicion falls on the embedded script, but the cause is their subnets."""

from parts import FIXED, Cluster, Network

delimiter = "'SCRIPT'" if FIXED else "SCRIPT"
script = f"""cat >/opt/user-data <<{delimiter}
DEVICE=/dev/nvme1n1
mkfs.xfs $DEVICE
SCRIPT
bash /opt/user-data
"""

network = Network().route()
cluster = Cluster([subnet.id for subnet in network.private])
cluster.self_managed_group(network.private if FIXED else network.public, extra_script=script)

"""What the cases about reaching the cluster share."""

from policies.testing.program import computed

from ..case import PASS, WARN

PROXY = "export HTTPS_PROXY=http://proxy.internal:3128\n"


def database_tier(s):
    table = s.table("database")
    return [s.subnet(f"database-{zone}", f"10.0.2{n}.0/24", table, zone) for n, zone in enumerate("ab")]


def tiers_of_a_component(s, kind, database=()):
    """Puts the subnets in a component. Gives a function that lists some, with edges to all, as its outputs have."""
    network = s.add(kind, "network")
    for tier, subnets in (("Public", s.public), ("Private", s.private), ("Isolated", database)):
        for subnet in subnets:
            tags = subnet.inputs.get("tags", {}) | ({"SubnetType": tier} if kind.startswith("awsx") else {})
            subnet.under(network).set(tags=tags)
    return lambda subnets: computed([it.id for it in subnets], *s.public, *s.private, *database)


UNATTACHED = {"route-attachment-order": [PASS, WARN]}
"""What a new route to a transit gateway gets while the VPC has no attachment."""

"""A cluster's subnets are in one zone, in a zone that EKS does not serve, or in two VPCs.

Why: EKS needs subnets in two Availability Zones of one VPC, so a single subnet is never enough. It refuses Local
Zones, Wavelength Zones and the zone ids `use1-az3`, `usw1-az2` and `cac1-az3`. Each account maps zone names to ids
differently, so the rule never refuses a name such as `us-east-1e`.

Example:
    aws.eks.Cluster("shop", vpc_config={"subnet_ids": [public_a.id, private_a.id]}, ...)

Use instead:
    aws.eks.Cluster("shop", vpc_config={"subnet_ids": [private_a.id, private_b.id]}, ...)

Fix: List subnets in at least two Availability Zones of one VPC.

Errors:
    InvalidParameterException: Subnets specified must be in at least two different AZs
    UnsupportedAvailabilityZoneException

References:
    https://docs.aws.amazon.com/eks/latest/userguide/network-reqs.html
    https://github.com/pulumi/pulumi-eks/issues/311
    https://github.com/awslabs/cdk-eks-blueprints/issues/907
"""

from ...model import Cluster, Subnet, known, listed
from ...model.network.zone import distinct_zones, require_one_zone
from ..fault import Faults, violation
from ..rule import Level, Rule

rule = Rule("cluster-subnets", Level.MANDATORY, __doc__)

_BARRED = ("use1-az3", "usw1-az2", "cac1-az3")
_REFUSED = "EKS refuses the cluster."
_PATH = "vpcConfig.subnetIds"


@rule.check(Cluster)
def one_zone(cluster: Cluster) -> Faults:
    subnets = cluster.subnets
    if not subnets or cluster.is_on_outpost or len(zones := distinct_zones(subnets)) > 1:
        return
    require_one_zone(subnets)
    where = f", in {zones[0]}" if zones else ""
    yield violation(
        cluster,
        f"{cluster} has only {listed(subnets)}{where}.",
        effect='EKS refuses it: "Subnets specified must be in at least two different AZs".',
        fix="add a subnet in a second zone",
        # In a VPC that is not in view, an unknown list can also hold literal ids, which leave no edge.
        certain=subnets.doubt is None or not any(vpc.resource.is_stub for vpc in cluster.vpc),
        path=_PATH,
    )


def _is_barred(subnet: Subnet) -> bool:
    return subnet.zone.id in _BARRED or subnet.zone.is_edge


@rule.check(Cluster)
def barred_zone(cluster: Cluster) -> Faults:
    if not cluster.is_on_outpost and (barred := cluster.subnets.where(_is_barred)):
        zone = barred.items[0].zone
        cause = f"{cluster} {barred.uses}, and EKS has no control plane in {zone.id if zone.id in _BARRED else zone}."
        yield violation(
            cluster,
            cause,
            effect=_REFUSED,
            fix="leave it out of the cluster's subnetIds",
            certain=barred.certain,
            path=_PATH,
        )


@rule.check(Cluster)
def several_vpcs(cluster: Cluster) -> Faults:
    homes = dict(known(cluster.subnets, lambda subnet: subnet.vpc.one()))
    if len(vpcs := dict.fromkeys(homes.values())) > 1:
        certain = len({homes[subnet] for subnet in cluster.subnets.sure if subnet in homes}) > 1
        cause = f"{cluster} {'has' if certain else 'may have'} subnets in {listed(vpcs)}."
        yield violation(cluster, cause, effect=_REFUSED, fix="list subnets of one VPC", certain=certain, path=_PATH)

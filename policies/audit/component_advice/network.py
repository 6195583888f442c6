"""Advice for faults in routes, subnets, endpoints and security groups that a component made."""

from __future__ import annotations

from ...model import Cluster, Fleet
from ...model.components import Component, tier_of
from ...model.core import tokens as t
from ...rules import Fault
from ...rules.fault import Edit
from .advisers import Advice, advises
from .places import awsx_vpc_of, child_to_edit, place, subnets_edit


@advises("node-egress")
def _no_way_out(fault: Fault) -> Advice | None:
    if not (found := child_to_edit(fault, t.ROUTE_TABLE)):
        return None
    (table, vpc), subnets = found, subnets_edit(fault.at)
    strategy = Edit(vpc, "natGateways.strategy", "Single")
    if tier_of(table.resource) == "private":
        fix = f"set natGateways.strategy of {vpc} to Single or OnePerAz, or change {place(subnets)} if the nodes are "
        fix, edits = f"{fix}in the wrong tier", [strategy, subnets]
    else:
        fix = (
            f"give {place(subnets)} subnets of type Private. {vpc} routes only those to a NAT gateway, and only "
            "if natGateways.strategy is not None"
        )
        edits = [subnets, Edit(vpc, "subnetSpecs[].type", "Private"), strategy]
    own = [edit for edit in fault.places if edit.target is not fault.at and not Component.that_made(edit.target)]
    if fault.kind != "endpoints-incomplete":
        offline = f"{fault.fix}".removesuffix(".").partition(". To do without")[2]
        return Advice(f"{fix}. To do without{offline}" if offline else fix, [*edits, *own])
    lacking = f"{fault.fix}".partition(". To use the internet")[0]
    if found := child_to_edit(fault, t.ENDPOINT):
        lacking += f". Do that in vpcEndpointSpecs of {found[1]}, "
        lacking += 'where vpcEndpointStrategy "Auto" fills in the subnets and the tables'
        own += [Edit(found[1], "vpcEndpointStrategy", "Auto"), Edit(found[1], "vpcEndpointSpecs")]
    if found := child_to_edit(fault, t.CLUSTER, path="vpcConfig.endpointPrivateAccess"):
        own.append(Edit(found[1], "endpointPrivateAccess", True))
    return Advice(f"{lacking}. To use the internet instead, {fix}", [*own, *edits])


@advises("node-egress")
def _no_public_ip(fault: Fault) -> Advice | None:
    launchers = (t.LAUNCH_TEMPLATE, t.LAUNCH_CONFIGURATION)
    found = child_to_edit(fault, *launchers)
    if not found or found[1].resource.type == t.EKS_MANAGED_COMPONENT:
        return None
    subnets, setting = subnets_edit(fault.at), Edit(found[1], "nodeAssociatePublicIpAddress", True)
    fix = f"give {place(subnets)} private subnets with a NAT gateway, or set its nodeAssociatePublicIpAddress to true"
    return Advice(fix, [subnets, setting])


@advises("fargate-subnets")
def _public_fargate(fault: Fault) -> Advice | None:
    if fault.kind != "public-subnet":
        return None
    subnets = subnets_edit(fault.at)
    if not isinstance(subnets.target, Component):
        return Advice(f"give {place(subnets)} the VPC's privateSubnetIds", [subnets])
    fix = f"give private subnets in {place(subnets)}, or in its fargate.subnetIds"
    return Advice(fix, [subnets, Edit(subnets.target, "fargate.subnetIds")])


@advises("cluster-subnets")
def _one_zone(fault: Fault) -> Advice | None:
    if fault.kind != "one-zone" or not isinstance(fault.at, Cluster):
        return None
    subnets = list(fault.at.subnets)
    vpc = awsx_vpc_of(subnets)
    if vpc is None or len({it.zone for it in subnets[0].vpc.one().known_subnets if Component.that_made(it)}) > 1:
        return None
    return _more_zones(vpc)


@advises("tags-subnet-zones")
def _tagged_in_one_zone(fault: Fault) -> Advice | None:
    """An entry of `subnetSpecs` tags a subnet in every zone, so there is only one."""
    found = child_to_edit(fault, t.SUBNET)
    return found and _more_zones(found[1])


def _more_zones(vpc: Component) -> Advice:
    fix = f"set numberOfAvailabilityZones of {vpc} to 2 or more, or add a zone to its availabilityZoneNames"
    return Advice(fix, [Edit(vpc, "numberOfAvailabilityZones", 2), Edit(vpc, "availabilityZoneNames")])


@advises("ipv6-cluster-subnets", "ipv6-subnet-flags")
def _no_ipv6(fault: Fault) -> Advice | None:
    if not (found := child_to_edit(fault, t.SUBNET)):
        return None
    vpc = found[1]
    fix = (
        f"set assignGeneratedIpv6CidrBlock of {vpc} to true, and leave subnetSpecs[].assignIpv6AddressOnCreation on. "
        "Before awsx 3 its subnets get no IPv6 block"
    )
    return Advice(fix, [Edit(vpc, "assignGeneratedIpv6CidrBlock", True)])


@advises("ipv6-egress", "ipv6-nat64-route", "cidr-remote-network")
def _route_of_ones_own(fault: Fault) -> Advice | None:
    if not (found := child_to_edit(fault, t.ROUTE_TABLE)):
        return None
    fix = f"{fault.fix}".removesuffix(".")
    fix += f". {found[1]} adds no such route, so declare an aws.ec2.Route for each of these tables in its routeTables"
    return Advice(fix, [Edit(found[1])])


@advises(
    "route-duplicate-destination",
    "route-association-duplicate",
    "cidr-subnet-overlap",
    "cluster-access-entries",
    "addon-settings",
    "endpoint-settings",
    "gateway-settings",
    "security-group-duplicate-rule",
)
def _rival_of_a_child(fault: Fault) -> Advice | None:
    """Of two resources that want one thing, the program's own is the one that can go."""
    own = [edit for edit in fault.places if not Component.that_made(edit.target)]
    for edit in own:
        is_same_kind = t.GROUP_RULE if edit.target.resource.type in (t.INGRESS_RULE, t.EGRESS_RULE) else ""
        if found := child_to_edit(fault, edit.target.resource.type, is_same_kind):
            child, component = found
            fix = f"change or remove {edit.target}, since {component} makes the other itself"
            argument = component.argument_for(child.resource, "")
            if child.resource.type == t.TABLE_ASSOCIATION:
                return Advice(f"{fix}. Add your routes to the table in its routeTables", [edit])
            if argument is None or child.resource.type == t.GROUP_RULE:
                return Advice(fix, [edit])
            return Advice(f"{fix}. To keep yours instead, change its {argument}", [edit, Edit(component, argument)])
    return None


@advises("node-security-groups")
def _endpoints_in_default_group(fault: Fault) -> Advice | None:
    found, group = child_to_edit(fault, t.ENDPOINT), fault.places[0].target
    if not found or (group.resource.type == t.SECURITY_GROUP and not Component.that_made(group)):
        return None
    vpc = found[1]
    fix = (
        f"give vpcEndpointSpecs[].securityGroupIds of {vpc} a group that admits TCP 443 from the nodes, or leave it "
        'unset and set vpcEndpointStrategy to "Auto"'
    )
    return Advice(fix, [Edit(vpc, "vpcEndpointSpecs[].securityGroupIds"), Edit(vpc, "vpcEndpointStrategy", "Auto")])


@advises("node-security-groups")
def _rule_of_ones_own(fault: Fault) -> Advice | None:
    found = child_to_edit(fault, t.SECURITY_GROUP)
    if not found or found[0] is not fault.places[0].target or found[1].resource.type == t.AWSX_VPC:
        return None
    (group, component), direction = found, fault.places[0].path
    output = "nodeSecurityGroupId" if group.resource.name.endswith("nodeSecurityGroup") else "clusterSecurityGroupId"
    need = "allow outbound traffic to ::/0" if fault.kind == "no-outbound-ipv6" else f"{fault.fix}".removesuffix(".")
    rule = "SecurityGroupEgressRule" if direction.startswith("egress") else "SecurityGroupIngressRule"
    fix = f"{need}. Declare an aws.vpc.{rule} for that, on the {output} output of {component}"
    return Advice(fix, [Edit(component)])


@advises("endpoint-settings")
def _endpoints_with_no_subnets(fault: Fault) -> Advice | None:
    found = child_to_edit(fault, t.ENDPOINT)
    if not found or fault.kind != "no-subnets":
        return None
    vpc = found[1]
    fix = f'set vpcEndpointStrategy of {vpc} to "Auto", which gives its vpcEndpointSpecs subnets and a security group'
    return Advice(fix, [Edit(vpc, "vpcEndpointStrategy", "Auto"), Edit(vpc, "vpcEndpointSpecs[].subnetIds")])


@advises("security-group-cross-vpc")
def _groups_in_the_default_vpc(fault: Fault) -> Advice | None:
    if not (found := child_to_edit(fault, t.SECURITY_GROUP, path="vpcId")):
        return None
    component = found[1]
    if component.resource.type in t.EKS_NODE_COMPONENTS and isinstance(fault.at, Fleet):
        component = Component.that_made(fault.at.cluster.one()) or component
    if component.resource.type != t.EKS_COMPONENT:
        return None
    fix = (
        f"set vpcId of {component} to the VPC of its subnets. With none, it makes its security groups in the default "
        "VPC. An awsx VPC gives its id as vpcId, and has no id output"
    )
    return Advice(fix, [Edit(component, "vpcId")])


@advises("cidr-subnet-capacity")
def _small_subnets(fault: Fault) -> Advice | None:
    if not isinstance(fault.at, Fleet) or not (vpc := awsx_vpc_of(list(fault.at.subnets))):
        return None
    subnets = subnets_edit(fault.at)
    fix = f"{fault.fix}".removesuffix(".")
    fix += f". The size of the subnets is subnetSpecs[].cidrMask of {vpc}, and the nodes' are {place(subnets)}"
    return Advice(fix, [Edit(vpc, "subnetSpecs[].cidrMask"), subnets])

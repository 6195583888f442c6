"""Advice for the faults whose usual fix a component's user cannot follow, such as "add a route to this table"."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

from ..model import Cluster, Entity, FargateProfile, Fleet, Subnet, listed, or_else
from ..model.components import Component, tier_of
from ..model.core import tokens as t
from ..rules import Fault
from ..rules.fault import Edit


class Advice(NamedTuple):
    fix: str
    edits: list[Edit]


Adviser = Callable[[Fault], Advice | None]
_ADVISERS: dict[str, list[Adviser]] = {}


def special_advice(rule_name: str, fault: Fault) -> Advice | None:
    """None where the rule's own advice serves, once it names the argument."""
    answers = (or_else(lambda: adviser(fault), None) for adviser in _ADVISERS.get(rule_name, ()))  # noqa: B023
    return next(filter(None, answers), None)


def _advises(*rule_names: str) -> Callable[[Adviser], Adviser]:
    def register(adviser: Adviser) -> Adviser:
        for name in rule_names:
            _ADVISERS.setdefault(name, []).append(adviser)
        return adviser

    return register


def _made(fault: Fault, *types: str, path: str = "") -> tuple[Entity, Component] | None:
    """The first child of these types that the fault says to edit at this path, with its component."""
    for edit in fault.places:
        is_wanted = edit.target.resource.type in types and edit.path.startswith(path)
        if is_wanted and (component := Component.that_made(edit.target)):
            return edit.target, component
    return None


def _awsx_of(subnets: list[Subnet]) -> Component | None:
    return next(filter(None, map(Component.that_made, subnets)), None)


def _subnets_edit(user: Entity) -> Edit:
    """Where the subnets of a cluster, a Fargate profile or a group of nodes are chosen."""
    is_listed = isinstance(user, FargateProfile) or (isinstance(user, Fleet) and user.is_managed)
    path = "vpcConfig.subnetIds" if isinstance(user, Cluster) else "subnetIds" if is_listed else "vpcZoneIdentifiers"
    if (component := Component.that_made(user)) is None:
        return Edit(user, "subnetId" if user.resource.type == t.INSTANCE else path)
    if component.resource.type == t.EKS_COMPONENT:
        return Edit(component, "privateSubnetIds")
    return Edit(component, component.argument_for(user.resource, path) or path)


def _place(edit: Edit) -> str:
    return f"{edit.path} of {edit.target}"


# The network.


@_advises("node-egress")
def _no_way_out(fault: Fault) -> Advice | None:
    if not (found := _made(fault, t.ROUTE_TABLE)):
        return None
    (table, vpc), subnets = found, _subnets_edit(fault.at)
    strategy = Edit(vpc, "natGateways.strategy", "Single")
    if tier_of(table.resource) == "private":
        fix = f"set natGateways.strategy of {vpc} to Single or OnePerAz, or change {_place(subnets)} if the nodes are "
        fix, edits = f"{fix}in the wrong tier", [strategy, subnets]
    else:
        fix = (
            f"give {_place(subnets)} subnets of type Private. {vpc} routes only those to a NAT gateway, and only "
            "if natGateways.strategy is not None"
        )
        edits = [subnets, Edit(vpc, "subnetSpecs[].type", "Private"), strategy]
    own = [edit for edit in fault.places if edit.target is not fault.at and not Component.that_made(edit.target)]
    if fault.kind != "endpoints-incomplete":
        offline = f"{fault.fix}".removesuffix(".").partition(". To do without")[2]
        return Advice(f"{fix}. To do without{offline}" if offline else fix, [*edits, *own])
    lacking = f"{fault.fix}".partition(". To use the internet")[0]
    if found := _made(fault, t.ENDPOINT):
        lacking += f". Do that in vpcEndpointSpecs of {found[1]}, "
        lacking += 'where vpcEndpointStrategy "Auto" fills in the subnets and the tables'
        own += [Edit(found[1], "vpcEndpointStrategy", "Auto"), Edit(found[1], "vpcEndpointSpecs")]
    if found := _made(fault, t.CLUSTER, path="vpcConfig.endpointPrivateAccess"):
        own.append(Edit(found[1], "endpointPrivateAccess", True))
    return Advice(f"{lacking}. To use the internet instead, {fix}", [*own, *edits])


@_advises("node-egress")
def _no_public_ip(fault: Fault) -> Advice | None:
    launchers = (t.LAUNCH_TEMPLATE, t.LAUNCH_CONFIGURATION)
    found = _made(fault, *launchers)
    if not found or found[1].resource.type == t.EKS_MANAGED_COMPONENT:
        return None
    subnets, setting = _subnets_edit(fault.at), Edit(found[1], "nodeAssociatePublicIpAddress", True)
    fix = f"give {_place(subnets)} private subnets with a NAT gateway, or set its nodeAssociatePublicIpAddress to true"
    return Advice(fix, [subnets, setting])


@_advises("fargate-subnets")
def _public_fargate(fault: Fault) -> Advice | None:
    if fault.kind != "public-subnet":
        return None
    subnets = _subnets_edit(fault.at)
    if not isinstance(subnets.target, Component):
        return Advice(f"give {_place(subnets)} the VPC's privateSubnetIds", [subnets])
    fix = f"give private subnets in {_place(subnets)}, or in its fargate.subnetIds"
    return Advice(fix, [subnets, Edit(subnets.target, "fargate.subnetIds")])


@_advises("cluster-subnets")
def _one_zone(fault: Fault) -> Advice | None:
    if fault.kind != "one-zone" or not isinstance(fault.at, Cluster):
        return None
    subnets = list(fault.at.subnets)
    vpc = _awsx_of(subnets)
    if vpc is None or len({it.zone for it in subnets[0].vpc.one().known_subnets if Component.that_made(it)}) > 1:
        return None
    return _more_zones(vpc)


@_advises("tags-subnet-zones")
def _tagged_in_one_zone(fault: Fault) -> Advice | None:
    """An entry of `subnetSpecs` tags a subnet in every zone, so there is only one."""
    found = _made(fault, t.SUBNET)
    return found and _more_zones(found[1])


def _more_zones(vpc: Component) -> Advice:
    fix = f"set numberOfAvailabilityZones of {vpc} to 2 or more, or add a zone to its availabilityZoneNames"
    return Advice(fix, [Edit(vpc, "numberOfAvailabilityZones", 2), Edit(vpc, "availabilityZoneNames")])


@_advises("ipv6-cluster-subnets", "ipv6-subnet-flags")
def _no_ipv6(fault: Fault) -> Advice | None:
    if not (found := _made(fault, t.SUBNET)):
        return None
    vpc = found[1]
    fix = (
        f"set assignGeneratedIpv6CidrBlock of {vpc} to true, and leave subnetSpecs[].assignIpv6AddressOnCreation on. "
        "Before awsx 3 its subnets get no IPv6 block"
    )
    return Advice(fix, [Edit(vpc, "assignGeneratedIpv6CidrBlock", True)])


@_advises("ipv6-egress", "ipv6-nat64-route", "cidr-remote-network")
def _route_of_ones_own(fault: Fault) -> Advice | None:
    if not (found := _made(fault, t.ROUTE_TABLE)):
        return None
    fix = f"{fault.fix}".removesuffix(".")
    fix += f". {found[1]} adds no such route, so declare an aws.ec2.Route for each of these tables in its routeTables"
    return Advice(fix, [Edit(found[1])])


@_advises(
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
        if found := _made(fault, edit.target.resource.type, is_same_kind):
            child, component = found
            fix = f"change or remove {edit.target}, since {component} makes the other itself"
            argument = component.argument_for(child.resource, "")
            if child.resource.type == t.TABLE_ASSOCIATION:
                return Advice(f"{fix}. Add your routes to the table in its routeTables", [edit])
            if argument is None or child.resource.type == t.GROUP_RULE:
                return Advice(fix, [edit])
            return Advice(f"{fix}. To keep yours instead, change its {argument}", [edit, Edit(component, argument)])
    return None


@_advises("node-security-groups")
def _endpoints_in_default_group(fault: Fault) -> Advice | None:
    found, group = _made(fault, t.ENDPOINT), fault.places[0].target
    if not found or (group.resource.type == t.SECURITY_GROUP and not Component.that_made(group)):
        return None
    vpc = found[1]
    fix = (
        f"give vpcEndpointSpecs[].securityGroupIds of {vpc} a group that admits TCP 443 from the nodes, or leave it "
        'unset and set vpcEndpointStrategy to "Auto"'
    )
    return Advice(fix, [Edit(vpc, "vpcEndpointSpecs[].securityGroupIds"), Edit(vpc, "vpcEndpointStrategy", "Auto")])


@_advises("node-security-groups")
def _rule_of_ones_own(fault: Fault) -> Advice | None:
    found = _made(fault, t.SECURITY_GROUP)
    if not found or found[0] is not fault.places[0].target or found[1].resource.type == t.AWSX_VPC:
        return None
    (group, component), direction = found, fault.places[0].path
    output = "nodeSecurityGroupId" if group.resource.name.endswith("nodeSecurityGroup") else "clusterSecurityGroupId"
    need = "allow outbound traffic to ::/0" if fault.kind == "no-outbound-ipv6" else f"{fault.fix}".removesuffix(".")
    rule = "SecurityGroupEgressRule" if direction.startswith("egress") else "SecurityGroupIngressRule"
    fix = f"{need}. Declare an aws.vpc.{rule} for that, on the {output} output of {component}"
    return Advice(fix, [Edit(component)])


@_advises("endpoint-settings")
def _endpoints_with_no_subnets(fault: Fault) -> Advice | None:
    found = _made(fault, t.ENDPOINT)
    if not found or fault.kind != "no-subnets":
        return None
    vpc = found[1]
    fix = f'set vpcEndpointStrategy of {vpc} to "Auto", which gives its vpcEndpointSpecs subnets and a security group'
    return Advice(fix, [Edit(vpc, "vpcEndpointStrategy", "Auto"), Edit(vpc, "vpcEndpointSpecs[].subnetIds")])


@_advises("security-group-cross-vpc")
def _groups_in_the_default_vpc(fault: Fault) -> Advice | None:
    if not (found := _made(fault, t.SECURITY_GROUP, path="vpcId")):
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


@_advises("cidr-subnet-capacity")
def _small_subnets(fault: Fault) -> Advice | None:
    if not isinstance(fault.at, Fleet) or not (vpc := _awsx_of(list(fault.at.subnets))):
        return None
    subnets = _subnets_edit(fault.at)
    fix = f"{fault.fix}".removesuffix(".")
    fix += f". The size of the subnets is subnetSpecs[].cidrMask of {vpc}, and the nodes' are {_place(subnets)}"
    return Advice(fix, [Edit(vpc, "subnetSpecs[].cidrMask"), subnets])


# The nodes.


@_advises("node-authorization")
def _not_admitted(fault: Fault) -> Advice | None:
    if not isinstance(fault.at, Fleet) or not (component := Component.that_made(cluster := fault.at.cluster.one())):
        return None
    if any(
        edit.target.resource.type in t.CONFIG_MAPS and not Component.that_made(edit.target) for edit in fault.places
    ):
        return None
    roles, entries = Edit(component, "instanceRoles"), Edit(component, "accessEntries")
    as_entry = "an entry of type EC2_LINUX for it to"
    if cluster.authentication_mode == "API":
        return Advice(
            f"add {as_entry} {_place(entries)}. Under authenticationMode API, instanceRoles admits none", [entries]
        )
    fix = f"add the role to {_place(roles)}, or, with an API authenticationMode, add {as_entry} accessEntries"
    return Advice(fix, [roles, entries])


@_advises("node-authorization")
def _entry_without_policy(fault: Fault) -> Advice | None:
    found = _made(fault, t.ACCESS_ENTRY)
    if not found or fault.kind != "no-auto-node-policy":
        return None
    edit = Edit(found[1], "accessEntries[].accessPolicies")
    return Advice(f"add that policy, with the scope cluster, to {_place(edit)}", [edit])


@_advises("node-iam", "cluster-iam", "addon-identity")
def _role_of_the_component(fault: Fault) -> Advice | None:
    found = _made(fault, t.ROLE)
    if not found or found[0] is not fault.places[0].target:
        return None
    role, component = found
    argument = component.argument_for(role.resource, "") or ""
    fix = f"{fault.fix}".removesuffix(".") + f". {component} makes this role, so give it one of your own in {argument}"
    if argument == "instanceRole":
        fix += ", or attach the policy to the role in its instanceRoles output"
    return Advice(fix, [Edit(component, argument)])


@_advises("userdata-bootstrap-missing")
def _user_data_replaces_bootstrap(fault: Fault) -> Advice | None:
    if not (found := _made(fault, t.LAUNCH_TEMPLATE, t.LAUNCH_CONFIGURATION)):
        return None
    component = found[1]
    if component.resource.type == t.EKS_MANAGED_COMPONENT:
        argument, extra = "userData", "nodeadmExtraOptions"  # AL2023's, which is the default
    else:
        argument, extra = component.node_argument("nodeUserDataOverride"), component.node_argument("nodeUserData")
    fix = (
        f"{argument} of {component} replaces all of the user data. Make it join the cluster, or remove it and give "
        f"your script in {extra}"
    )
    return Advice(fix, [Edit(component, argument), Edit(component, extra)])


@_advises("userdata-encoding")
def _encoded_by_component(fault: Fault) -> Advice | None:
    found = _made(fault, t.LAUNCH_TEMPLATE)
    if not found or fault.kind != "encoded-twice":
        return None
    component = found[1]
    is_managed = component.resource.type == t.EKS_MANAGED_COMPONENT
    edit = Edit(component, "userData" if is_managed else component.node_argument("nodeUserDataOverride"))
    return Advice(f"give {_place(edit)} as plain text, since the component encodes it", [edit])


@_advises("userdata-bootstrap", "userdata-format", "userdata-shebang", "node-labels")
def _user_data_arguments(fault: Fault) -> Advice | None:
    """A self-managed group's user data is put together from several arguments."""
    if not (found := _made(fault, t.LAUNCH_TEMPLATE, t.LAUNCH_CONFIGURATION, path="userData")):
        return None
    component = found[1]
    if fault.kind.endswith(("-label", "-taint")):
        names = [f"{fault.kind.rpartition('-')[2]}s", "kubeletExtraArgs"]
    elif component.resource.type == t.EKS_MANAGED_COMPONENT:
        names = ["userData", "nodeadmExtraOptions"]
    else:
        names = ["nodeUserData", "nodeUserDataOverride", "nodeadmExtraOptions"]
    edits = [Edit(component, component.node_argument(name)) for name in names]
    arguments = listed((edit.path for edit in edits), "or")
    return Advice(f"{f'{fault.fix}'.removesuffix('.')}. The argument is {arguments} of {component}", edits)


@_advises("node-ami")
def _image_by_operating_system(fault: Fault) -> Advice | None:
    """Most programs set `operatingSystem`, from which the component works out `amiType`."""
    if not (found := _made(fault, t.NODE_GROUP, path="amiType")):
        return None
    component = found[1]
    system = Edit(component, "operatingSystem", "AL2023")
    if fault.kind == "retired-image":
        fix = f"set operatingSystem of {component} to AL2023 or Bottlerocket, or its amiType to one of theirs"
        return Advice(fix, [system, Edit(component, "amiType")])
    if fault.kind != "other-architecture" or (ami_type := fault.places[0].value) is None:
        return None
    fix = (
        f"set amiType of {component} to {ami_type}, or set operatingSystem in its place, which picks the image for "
        "its instanceTypes"
    )
    return Advice(fix, [Edit(component, "amiType", ami_type), system, Edit(component, "instanceTypes")])


# Changes. Resource options such as ignoreChanges and deleteBeforeReplace do not reach a component's children.


def _changed_arguments(fault: Fault, component: Component) -> list[Edit]:
    names = (component.argument_for(fault.at.resource, it.path) for it in fault.places if it.target is fault.at)
    return [Edit(component, name) for name in dict.fromkeys(names) if name]


@_advises("change-replacement", "change-create-conflict")
def _renamed_component(fault: Fault) -> Advice | None:
    component = Component.that_made(fault.at)
    if component is None or "give it the alias" not in fault.fix:
        return None
    fix = (
        f"if {component} was renamed or moved, give it an alias with its old name or parent, which its children inherit"
    )
    if fault.kind == "renamed":
        return Advice(f"{fix}. If not, keep the old one until the workloads have moved", [Edit(component)])
    edits = _changed_arguments(fault, component)
    undo = f"undo the change to its {listed(edit.path for edit in edits)}, or " if edits else ""
    fix += f". If not, {undo}remove the old resource in one update, and add this one in the next"
    return Advice(fix, [Edit(component), *edits])


@_advises("change-create-conflict", "change-delete-in-use")
def _shifted_subnets(fault: Fault) -> Advice | None:
    """awsx works out every subnet's block from all of `subnetSpecs` and the number of zones."""
    if not (found := _made(fault, t.SUBNET)):
        return None
    vpc = found[1]
    fix = (
        f"keep the subnets of {vpc} where they are, by listing their present blocks in subnetSpecs[].cidrBlocks. "
        "Otherwise a change to subnetSpecs, subnetStrategy or numberOfAvailabilityZones moves them"
    )
    return Advice(fix, [Edit(vpc, "subnetSpecs[].cidrBlocks"), Edit(vpc, "numberOfAvailabilityZones")])


@_advises("change-replacement", "change-create-conflict")
def _replaced_child(fault: Fault) -> Advice | None:
    component = Component.that_made(fault.at)
    is_for_an_option = any(option in fault.fix for option in ("ignoreChanges", "set deleteBeforeReplace", "import"))
    if component is None or not is_for_an_option:
        return None
    edits = _changed_arguments(fault, component)
    if fault.kind in ("route-left-in-table", "permission-still-held"):
        undo = f"remove the old entry in AWS just before the update, since {component} cannot adopt it"
        return Advice(undo, [Edit(component)])
    if fault.kind == "replaced":
        undo = f"undo the change to {listed(edit.path for edit in edits) or 'the arguments'} of {component}"
    else:  # the path is that of what is still held, and not of what changed
        undo = f"undo the change to {component}" + "".join(f", or give it another {edit.path}" for edit in edits)
    fix = f"{undo}. If you do want a new one, add it beside this one, and delete this one in a later update"
    return Advice(fix, edits or [Edit(component)])


@_advises("change-cluster-subnets")
def _zones_of_the_control_plane(fault: Fault) -> Advice | None:
    if not (found := _made(fault, t.CLUSTER)):
        return None
    child, component = found
    vpc = _awsx_of(list(child.stack.view(Cluster, child.resource).subnets))
    edits = [Edit(component, name) for name in ("privateSubnetIds", "publicSubnetIds", "subnetIds")]
    fix = f"{fault.fix}".removesuffix(".")
    fix += f". The cluster's subnets are privateSubnetIds and publicSubnetIds of {component}, or its subnetIds"
    if vpc and fault.kind != "other-vpc":
        fix += f", and their zones come from numberOfAvailabilityZones of {vpc}"
        edits.append(Edit(vpc, "numberOfAvailabilityZones"))
    return Advice(fix, edits)

"""What still uses a subnet, a security group or a capacity reservation that a change deletes."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple, Self

from ...graph import Props, Resource, known, or_else
from ..compute.capacity import RESERVATIONS_ONLY
from ..core import kinds, tokens
from ..core.cloudformation import wrapped_groups
from ..core.stack import Stack
from ..eks.fleet import Fleet
from ..eks.scaling_group import ScalingGroup
from .changed import Changed
from .inputs import value_at
from .plan import Departure, Plan, id_of

_TARGET = "capacityReservationSpecification.capacityReservationTarget.capacityReservationId"
_TEMPLATES = (tokens.LAUNCH_TEMPLATE, tokens.LAUNCH_CONFIGURATION)
_RULES = (tokens.SECURITY_GROUP, tokens.GROUP_RULE, tokens.INGRESS_RULE, tokens.EGRESS_RULE)
_USED = {tokens.SUBNET: "subnet-", tokens.SECURITY_GROUP: "sg-", tokens.RESERVATION: "cr-"}
"""The types whose deletion is checked, and how their ids start."""

REFERENCES = {
    tokens.CLUSTER: "vpcConfig.subnetIds vpcConfig.securityGroupIds",
    tokens.NODE_GROUP: "subnetIds remoteAccess.sourceSecurityGroupIds",
    tokens.FARGATE_PROFILE: "subnetIds",
    tokens.SCALING_GROUP: f"vpcZoneIdentifiers {_TARGET}s",
    tokens.CLOUDFORMATION_STACK: "",
    tokens.INSTANCE: f"subnetId vpcSecurityGroupIds securityGroups {_TARGET}",
    tokens.LAUNCH_TEMPLATE: "vpcSecurityGroupIds networkInterfaces.securityGroups networkInterfaces.subnetId "
    + _TARGET,
    tokens.LAUNCH_CONFIGURATION: "securityGroups",
    tokens.NAT_GATEWAY: "subnetId",
    tokens.INTERFACE: "subnetId securityGroups",
    tokens.INTERFACE_GROUP: "securityGroupId",
    tokens.ENDPOINT: "subnetIds securityGroupIds",
    tokens.TRANSIT_ATTACHMENT: "subnetIds",
    tokens.FIREWALL: "subnetMappings.subnetId",
    tokens.LOAD_BALANCER: "subnets subnetMappings.subnetId securityGroups",
    tokens.SECURITY_GROUP: "ingress.securityGroups egress.securityGroups",
    tokens.GROUP_RULE: "sourceSecurityGroupId",
    tokens.INGRESS_RULE: "referencedSecurityGroupId",
    tokens.EGRESS_RULE: "referencedSecurityGroupId",
}
"""The inputs by which each type uses one of them, divided by spaces."""


class Use(NamedTuple):
    """`user` has the id of the departing resource at `path`."""

    user: User
    path: str
    departure: Departure
    is_certain: bool
    is_until_updated: bool = False
    """The change does point the user elsewhere, but only after the old resource must have been deleted."""

    @property
    def is_of_reservation(self) -> bool:
        return self.departure.old.type == tokens.RESERVATION


class User(Changed):
    """A resource that can use a subnet, a security group or a reservation."""

    TYPES = tuple(REFERENCES)

    def is_concerned(self) -> bool:
        """Without the old state, only a reference to something that is not deployed and in view is in question."""
        if or_else(lambda: self.stack.before, None) is not None:
            return True
        deployed = self.stack.shared(_deployed_ids)
        names_others = any(key.startswith(tuple(_USED.values())) and key not in deployed for key in self._ids())
        return names_others or (self.exists and bool(self._new_sources()))

    def _ids(self) -> dict[str, str]:
        return _ids_in(self.stack, self.resource)

    def _new_sources(self) -> set[Resource]:
        keys = {path.partition(".")[0] for path in REFERENCES[self.resource.type].split()}
        edges = (edge for key in keys for edge in self.stack.graph.edges(self.resource, key))
        return {edge for edge in edges if edge.type in _USED and not edge.exists}

    def uses(self) -> Iterator[Use]:
        """One for each departing resource that it uses."""
        if not (departing := self.stack.shared(_departing)):
            return
        ids = self._ids()
        for key, path in ids.items():
            if (departure := departing.get(key)) and not self._is_revoked_by(departure):
                # An earlier update's unfinished delete must not stand in the way of every later one.
                is_certain = departure.is_certain and not departure.is_leftover and self._is_broken_without(departure)
                yield Use(self, path, departure, is_certain)
        plan = Plan.of(self.stack)
        if not (self.exists and (old := plan.earlier(self.resource))):
            return
        old_ids, sources = _ids_in(plan.before, old), self._new_sources()
        subnets = sum(key.startswith(_USED[tokens.SUBNET]) for key in old_ids)
        for key, path in old_ids.items():
            departure = departing.get(key)
            if departure and key not in ids and departure.is_deleted_first and self._prevents_deleting(departure):
                # One that does not wait for the replacement may be updated in time.
                waits = departure.successor in sources and not departure.may_be_created_first
                is_certain = departure.is_certain and waits and self._surely_occupies(departure, subnets)
                yield Use(self, path, departure, is_certain, is_until_updated=True)

    def ignores(self, path: str) -> bool:
        return self.resource.ignores(path)

    @property
    def is_template(self) -> bool:
        return self.resource.type in _TEMPLATES

    @property
    def launchers(self) -> list[Fleet]:
        """For a launch template or configuration: the groups and instances in view that launch from it."""
        return self.stack.shared(_launchers).get(self.resource, [])

    def _is_revoked_by(self, departure: Departure) -> bool:
        revokes = or_else(lambda: departure.old.inputs.flag("revokeRulesOnDelete"), False)
        return self.resource.type in _RULES and bool(revokes)

    def _prevents_deleting(self, departure: Departure) -> bool:
        if departure.old.type == tokens.RESERVATION or self._is_revoked_by(departure):
            return False  # a reservation can be cancelled under running instances
        return not self.is_template or bool(self.launchers)

    def _is_broken_without(self, departure: Departure) -> bool:
        if self.is_template:
            return bool(self.launchers)
        if self.resource.type in _RULES:
            # A rule in a peered VPC goes stale, and prevents nothing.
            return or_else(lambda: self._vpc_id() == value_at(departure.old.inputs, "vpcId"), False)
        if departure.old.type != tokens.RESERVATION:
            return True
        if self.resource.type == tokens.INSTANCE:
            return not self.exists  # it runs on, until it is stopped
        path = "capacityReservationSpecification.capacityReservationPreference"
        return or_else(lambda: value_at(self.props, path), None) == RESERVATIONS_ONLY

    def _surely_occupies(self, departure: Departure, subnets: int) -> bool:
        """It has a network interface in the old subnet, one of `subnets` that it had, or with the old group."""
        token = self.resource.type
        if self.is_template:
            return any(fleet.exists and size for fleet, size in known(self.launchers, lambda it: it.desired_size))
        if departure.old.type == tokens.SUBNET and token == tokens.CLUSTER:
            return subnets <= 2  # EKS puts its interfaces in at least two of a cluster's subnets
        if token == tokens.SCALING_GROUP:
            return subnets == 1 and bool(or_else(lambda: self.props.number("minSize"), 0))
        return token != tokens.CLOUDFORMATION_STACK and self._is_broken_without(departure)

    def _vpc_id(self) -> object:
        groups = [self.resource]
        if self.resource.type != tokens.SECURITY_GROUP:
            groups = list(self.stack.graph.resolve(self.props, "securityGroupId", kinds.SECURITY_GROUP).sure)
        is_plain = len(groups) == 1 and groups[0].type == tokens.SECURITY_GROUP
        return value_at(groups[0].inputs, "vpcId") if is_plain else ""

    def nodes_left_behind(self) -> Iterator[tuple[Fleet, Departure]]:
        """For a template that drops a departing security group: the Auto Scaling groups whose nodes keep it."""
        if not self.is_template or not (departing := self.stack.shared(_departing)):
            return
        plan, ids = Plan.of(self.stack), self._ids()
        old = plan.earlier(self.resource)
        for key in _ids_in(plan.before, old) if old else ():
            gone = departing.get(key)
            if gone and gone.old.type == tokens.SECURITY_GROUP and key not in ids and not gone.is_deleted_first:
                yield from ((it, gone) for it, keeps in known(self.launchers, _keeps_old_nodes) if keeps)


class WholeStack(Changed):
    """The stack's root resource. It stands for the change where what it breaks lies in another stack."""

    @classmethod
    def find(cls, stack: Stack) -> Iterable[Self]:
        return [stack.view(cls, resource) for resource in stack.graph.of_type("pulumi:pulumi:Stack")]

    def is_concerned(self) -> bool:
        return any(user.is_concerned() for user in self._users_elsewhere())

    def _users_elsewhere(self) -> Iterator[User]:
        return (it for it in self.stack.all(User) if not (it.is_own or it.resource.is_observed or it.props.doubt))

    def uses_elsewhere(self) -> dict[Resource, list[Use]]:
        """For each departing resource, its uses in the other stacks in view."""
        found = defaultdict(list)
        for user in self._users_elsewhere():
            for use in user.uses():
                found[use.departure.old].append(use)
        return found


def _keeps_old_nodes(fleet: Fleet) -> bool:
    """A managed group, CloudFormation and an instance refresh all replace nodes when the template changes."""
    is_plain_group = isinstance(fleet, ScalingGroup) and fleet.resource.type == tokens.SCALING_GROUP
    return is_plain_group and fleet.exists and fleet.desired_size != 0 and not fleet.props.is_set("instanceRefresh")


def _departing(stack: Stack) -> dict[str, Departure]:
    """The subnets, security groups and reservations that the change deletes from AWS, by id."""
    departures = (it for it in Plan.of(stack).departures if it.old.type in _USED and not it.is_retained)
    return {key: departure for departure in departures if (key := id_of(departure.old))}


def _deployed_ids(stack: Stack) -> set[str | None]:
    made_by_eks = stack.graph.index(kinds.SECURITY_GROUP)
    return {*map(id_of, stack.graph.of_type(*_USED)), *made_by_eks}


def _launchers(stack: Stack) -> dict[Resource, list[Fleet]]:
    found = defaultdict(list)
    for fleet, launches in known(stack.all(Fleet), lambda fleet: fleet.launches):
        for launch in launches.sure:
            if launch.template:
                found[launch.template.resource].append(fleet)
    return found


def _ids_in(stack: Stack, resource: Resource) -> dict[str, str]:
    """The known ids in the inputs of `REFERENCES`, each with its path."""
    if resource.type == tokens.CLOUDFORMATION_STACK:
        groups = wrapped_groups(stack.graph, resource)
        return {key: "templateBody" for group in groups for key in _texts_at(group, "vpcZoneIdentifiers")}
    paths = REFERENCES.get(resource.type, "").split()
    return {key: path for path in paths for key in _texts_at(resource.inputs, path)}


def _texts_at(props: Props, path: str) -> Iterator[str]:
    *outer, last = path.split(".")
    holders = [props]
    for key in outer:
        holders = [inner for holder in holders for inner in holder.blocks(key)]
    return (it for holder in holders if not holder.doubt for it in holder.elements(last) if isinstance(it, str))

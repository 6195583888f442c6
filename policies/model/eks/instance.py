"""Plain instances, each a fleet of one."""

from __future__ import annotations

from ...graph import Candidates
from ..compute.settings import InstanceSettings, Settings
from ..core import tokens
from ..core.entity import once
from ..core.tags import Tags
from ..network.gateway import Interface
from ..network.security_group import SecurityGroup
from ..network.subnet import Subnet
from ..network.zone import Place, Zone, ZoneOnly
from .fleet import NodePool


class Instance(NodePool):
    """An `ec2.Instance`. It counts as a node only if its user data or its tags tie it to a cluster."""

    label = "instance"
    TYPES = (tokens.INSTANCE,)
    is_group = False

    @property
    def own_settings(self) -> Settings:
        return self.stack.view(InstanceSettings, self.resource)

    def _subnets(self) -> Candidates[Subnet]:
        return self.own_settings.subnet or self._template_subnets()

    @once
    def places(self) -> Candidates[Place]:
        zone = None if self.own_settings.subnet else self.props.text("availabilityZone")
        return Candidates([ZoneOnly(Zone(zone))]) if zone else self.subnets

    def _tags(self, *, propagated_only: bool) -> Tags:
        # A provider's default tags reach every instance, so they do not show what one is for.
        return Tags.of(self) if propagated_only else Tags(Tags.added_to(self), Tags.from_map(self.props, "tags"))

    @classmethod
    def behind(cls, interface: Interface) -> Instance | None:
        return interface.stack.view(cls, interface.resource) if interface.resource.type == tokens.INSTANCE else None

    def is_public_without_address(self) -> bool:
        subnet = self.subnets.one()
        return not self.launches.one().has_public_ip_in(subnet) and subnet.is_public()

    def added_security_groups(self) -> Candidates[SecurityGroup]:
        return self.stack.view(Interface, self.resource).group_attachments.then(lambda attachment: attachment.group)

    @property
    def has_elastic_ip(self) -> bool:
        return self.stack.view(Interface, self.resource).has_elastic_ip

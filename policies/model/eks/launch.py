"""One way in which a fleet launches instances: the fleet together with one template."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, TypeVar

from ...graph import Candidates, Doubt, Match, Props, Resource, Undecided, or_else
from ..compute.capacity import PlacementGroup, ReservationChoice
from ..compute.image import AMAZON_LINUX, Family, family_of_image, kubernetes_of_image
from ..compute.instance_types import InstanceType, instance_type
from ..compute.settings import LaunchTemplate, Settings
from ..core import tokens
from ..core.entity import Entity, once
from ..core.tags import Tags
from ..identity.iam import Role
from ..network.security_group import SecurityGroup
from ..network.subnet import Subnet
from ..userdata import Bootstrap, Document
from .version import Version

if TYPE_CHECKING:
    from .fleet import Fleet

T = TypeVar("T")


def subnets_path(fleet: Fleet) -> str:
    """The property in which a fleet lists its subnets."""
    if fleet.slot:
        return "templateBody"
    return "subnetIds" if fleet.is_managed else "vpcZoneIdentifiers" if fleet.is_group else "subnetId"


class Launch:
    """A fleet together with one of its templates, read as EC2 combines the two when it starts an instance.

    Most fleets have one. An Auto Scaling group has several if its `overrides` name templates of their own.
    A property whose name ends in `_setting` says where the program gives a value, for an `Edit`.
    """

    def __init__(
        self, fleet: Fleet, source: Settings | None, reference: Props | None = None, types: list[Props] | None = None
    ) -> None:
        self.fleet, self._source, self._reference = fleet, source, reference
        self._overrides = types or []

    @once
    def source(self) -> Settings | None:
        """The template or the launch configuration. Undecided where the fleet uses an older version of it."""
        source = self._source
        if isinstance(source, LaunchTemplate) and self._reference and not source.is_current(self._reference):
            reason = f"{self.fleet.resource} is pinned to an older version of {source.resource}"
            raise Undecided(Doubt(reason, "use the template's latestVersion"))
        return source

    @property
    def template(self) -> LaunchTemplate | None:
        return self.source if isinstance(self.source, LaunchTemplate) else None

    @property
    def name(self) -> str:
        """Tells it from the fleet's other launches, for a fault's `detail`. Empty where there are none."""
        return f"{self._source.resource.name}" if self._source and len(list(self.fleet.launches)) > 1 else ""

    def _first(
        self, read: Callable[[Settings], T], is_unset: Callable[[T], bool] = lambda value: not value
    ) -> T | None:
        """An instance's own settings win over its template's."""
        own = self.fleet.own_settings
        if own and not is_unset(value := read(own)):
            return value
        return read(self.source) if self.source else None

    @once
    def user_data_holder(self) -> Settings | None:
        return self._first(lambda settings: settings if settings.user_data_keys else None)

    @property
    def holder(self) -> Entity:
        """Where a fault in the user data is mended."""
        return self.user_data_holder or self.source or self.fleet

    @property
    def user_data_path(self) -> str:
        return self.user_data_holder.user_data_keys[0] if self.user_data_holder else "userData"

    @once
    def bootstrap(self) -> Bootstrap:
        if self.user_data_holder:
            return self.user_data_holder.bootstrap
        return Bootstrap(Document(b"", ""), self.fleet.props, "userData", is_secret=False)

    @property
    def user_data_sources(self) -> list[Resource]:
        layers = (self.fleet.own_settings, self._source)
        return [edge for settings in layers if settings for edge in settings.user_data_sources]

    @once
    def has_own_image(self) -> bool:
        """The program picks the image, and so must bootstrap the node itself."""
        return not self.fleet.is_managed or (self.template is not None and self.template.sets("imageId"))

    @property
    def is_merged_by_eks(self) -> bool:
        """EKS picks the image, and adds its own bootstrap to the user data."""
        return not self.has_own_image

    @once
    def image(self) -> str:
        """The id or the SSM parameter that the program gives. Empty where it gives none, or an unknown one."""
        return or_else(lambda: self._first(lambda settings: settings.image), None) or ""

    @property
    def image_version(self) -> Version | None:
        """The Kubernetes version in the name of its image's SSM parameter."""
        text = kubernetes_of_image(self.image)
        return Version.parse(text) if text else None

    @once
    def family(self) -> Family | None:
        """None for an image that does not show its family."""
        if self.has_own_image:
            return family_of_image(self.image) or self.fleet.declared_family()
        return self.fleet.default_family()

    @property
    def image_setting(self) -> tuple[Entity, str]:
        if self.is_merged_by_eks:
            return self.fleet, "amiType"
        holder = self._first(lambda settings: settings if settings.props.may_be_set(settings.IMAGE_PATH) else None)
        return (holder, holder.IMAGE_PATH) if holder else (self.source or self.fleet, "imageId")

    @property
    def is_amazon_linux(self) -> bool:
        """True for EKS's default image too, which is AL2 or AL2023 by the cluster's version."""
        return self.family in AMAZON_LINUX or (self.is_merged_by_eks and self.fleet.has_default_image)

    @property
    def runs_nodeadm(self) -> bool:
        """The image is AL2023, or the user data is written for nodeadm alone."""
        if self.family:
            return self.family is Family.AL2023
        return self.bootstrap.has_node_config and not self.bootstrap.calls

    @once
    def _uses_listed_types(self) -> bool:
        """An imported managed group may list the type that its template had then. The template's still wins."""
        if not self.fleet.listed_instance_types():
            return False
        return not (self.fleet.exists and or_else(lambda: self.source and self.source.instance_type, None))

    @once
    def instance_types(self) -> list[str]:
        """Empty where `instanceRequirements` leaves the choice to EC2."""
        if any(override.may_be_set("instanceRequirements") for override in self._overrides):
            return []
        if self._uses_listed_types:
            return self.fleet.listed_instance_types()
        chosen = [override.text("instanceType") for override in self._overrides]
        if not chosen or None in chosen:
            chosen.append(self._first(lambda settings: settings.instance_type) or self.fleet.DEFAULT_INSTANCE_TYPE)
        return list(dict.fromkeys(filter(None, chosen)))

    @property
    def instance_type_setting(self) -> tuple[Entity, str]:
        if self._overrides:
            return self.fleet, "mixedInstancesPolicy.launchTemplate.overrides"
        holder = None if self._uses_listed_types else self._first(lambda it: it if it.instance_type else None)
        if self.fleet.is_managed and not holder:
            return self.fleet, "instanceTypes"
        return holder or self.fleet, "instanceType"

    def types_where(self, test: Callable[[InstanceType], bool]) -> Match[str, bool] | None:
        """Its instance types that pass. `complete` says that all do. A type that the table lacks never passes."""
        return Candidates(self.instance_types).where(lambda name: (it := instance_type(name)) is not None and test(it))

    @property
    def ebs_optimized_by(self) -> Settings | None:
        """What sets `ebsOptimized`."""
        holder = self._first(lambda settings: settings if settings.props.may_be_set("ebsOptimized") else None)
        return holder if holder and holder.is_ebs_optimized else None

    @property
    def market(self) -> str | None:
        return self._first(lambda settings: settings.market)

    @property
    def tenancy(self) -> str | None:
        return self._first(lambda settings: settings.tenancy)

    @property
    def exposes_tags(self) -> bool:
        """Instance metadata serves the instance's tags."""
        return self._first(lambda settings: settings.metadata_tags) == "enabled"

    @property
    def public_ip(self) -> bool | None:
        """None where the subnet decides."""
        return self._first(lambda settings: settings.public_ip, lambda value: value is None)

    def has_public_ip_in(self, subnet: Subnet) -> bool:
        setting = self.public_ip
        if (subnet.maps_public_ip if setting is None else setting) or self.fleet.has_elastic_ip:
            return True
        if self._may_attach_elastic_ip:
            reason = f"the user data of {self.fleet.resource} may attach an Elastic IP"
            if doubt := self.fleet.stack.caveat(Doubt(reason, "check that it can reach the EC2 API to do so")):
                raise Undecided(doubt)
        return False

    @once
    def _may_attach_elastic_ip(self) -> bool:
        is_given_one = any(source.type == tokens.EIP for source in self.user_data_sources)
        return or_else(lambda: self.bootstrap.attaches_elastic_ip, is_given_one)

    @property
    def assigns_ipv6(self) -> bool:
        return bool(self._first(lambda settings: settings.assigns_ipv6))

    @property
    def subnet(self) -> Candidates[Subnet]:
        try:
            return self._first(lambda settings: settings.subnet) or Candidates()
        except Undecided as undecided:
            return Candidates.unknown(undecided.doubt)

    @once
    def reservation_choice(self) -> ReservationChoice | None:
        """The specification that applies: a scaling group's own wins over its template's."""
        if own := self.fleet.own_reservation_choice():
            return own
        return self._first(
            lambda settings: settings.reservation_choice, lambda it: not (it.reservations or it.groups or it.preference)
        )

    @once
    def placement_group(self) -> Candidates[PlacementGroup]:
        return (
            self.fleet.own_placement_group() or self._first(lambda settings: settings.placement_group) or Candidates()
        )

    @property
    def placement_group_setting(self) -> tuple[Entity, str]:
        own = self.fleet.own_settings
        if self.template is None or self.fleet.own_placement_group() or (own and own.placement_group):
            return self.fleet, "placementGroup"
        return self.template, "placement.groupName"

    @once
    def role(self) -> Candidates[Role]:
        if own := self.fleet.own_role():
            return own
        profile = self._first(lambda settings: settings.profile)
        return profile.then(lambda it: it.role) if profile else Candidates()

    @once
    def interface_groups(self) -> list[Candidates[SecurityGroup]]:
        return self._first(lambda settings: settings.interface_groups) or []

    @once
    def security_groups(self) -> Candidates[SecurityGroup]:
        """The groups on the primary interface, with what EKS or EC2 gives where none is listed."""
        groups = self.interface_groups[0] if self.interface_groups else self.fleet.default_security_groups()
        return Candidates.union([groups, self.fleet.added_security_groups()])

    @once
    def tags(self) -> Tags:
        """The tags that reach the instance."""
        try:
            from_template = self.source.instance_tags if self.source else Tags()
        except Undecided as undecided:
            from_template = Tags.unknown(undecided.doubt)
        return Tags(self.fleet.propagated_tags, from_template)

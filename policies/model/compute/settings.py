"""What an instance is launched with: a launch template, a launch configuration, or its own inputs."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, Any, ClassVar, Self, cast

from ...graph import HIDDEN, Candidates, Props, Resource, Undecided, any_of, or_else
from ..core import kinds, tokens
from ..core.entity import Entity, Link, flag, once, refers, text
from ..core.tags import Tags
from ..identity.iam import InstanceProfile
from ..identity.kms import KmsKey
from ..network.security_group import SecurityGroup
from ..network.subnet import Subnet
from ..userdata import Bootstrap, Document, Encoded, Encoding, Format
from .capacity import PlacementGroup, ReservationChoice
from .volume import Volume

if TYPE_CHECKING:
    from ..core.stack import Stack

_HASH = re.compile(r"[0-9a-f]{40}")
_KINDS = {
    "arn": kinds.INSTANCE_PROFILE,
    "name": kinds.INSTANCE_PROFILE,
    "subnetId": kinds.SUBNET,
    "securityGroups": kinds.SECURITY_GROUP,
    "vpcSecurityGroupIds": kinds.SECURITY_GROUP,
}


class Settings(Entity):
    """A launch template, a launch configuration or an instance's own inputs, read under one set of names.

    A setting that is not given is None, or has no candidates.
    """

    TYPES: ClassVar[tuple[str, ...]] = (tokens.LAUNCH_TEMPLATE, tokens.LAUNCH_CONFIGURATION, tokens.INSTANCE)
    USER_DATA: ClassVar[dict[str, Encoding]] = {"userData": Encoding.EITHER, "userDataBase64": Encoding.BASE64}
    IMAGE_PATH: ClassVar[str] = "imageId"

    instance_type = text("instanceType")
    image = text(IMAGE_PATH)
    market = text("instanceMarketOptions.marketType")
    metadata_tags = text("metadataOptions.instanceMetadataTags")
    tenancy = text("tenancy")
    is_ebs_optimized = flag("ebsOptimized")
    profile = Link(InstanceProfile, "iamInstanceProfile")

    @classmethod
    def wrap(cls, stack: Stack, resource: Resource) -> Self:
        if cls is not Settings:
            return cls(stack, resource)
        concrete: Any = next(
            it for it in (LaunchTemplate, LaunchConfiguration, InstanceSettings) if resource.type in it.TYPES
        )
        return cast(Self, stack.view(concrete, resource))

    @property
    def user_data_keys(self) -> list[str]:
        """The user data properties that are set."""
        return [key for key in self.USER_DATA if self.props.is_set(key)]

    @once
    def user_data(self) -> Encoded | None:
        for key, encoding in self.USER_DATA.items():
            if value := self.props.text(key):
                if encoding is Encoding.EITHER and _HASH.fullmatch(value):  # as an import records it
                    raise Undecided(self.props.doubt_about(key, HIDDEN))
                return Encoded(value, key, encoding, str(self.resource))
        return None

    @once
    def bootstrap(self) -> Bootstrap:
        data = self.user_data
        document = Document(data.content() if data else b"", f"user data of {self.resource}")
        return Bootstrap(
            document, self.props, data.key if data else "userData", is_secret=bool(data and data.is_secret)
        )

    @property
    def is_read_by_nodeadm_alone(self) -> bool:
        """Its user data holds only NodeConfigs, and it has an image of its own, so EKS merges nothing into them."""
        parts = self.bootstrap.document.parts
        return self.props.may_be_set(self.IMAGE_PATH) and {part.format for part in parts} == {Format.NODE_CONFIG}

    @property
    def user_data_sources(self) -> list[Resource]:
        return [edge for key in self.USER_DATA for edge in self.stack.graph.edges(self.resource, key)]

    @refers
    def reservation_choice(self) -> ReservationChoice:
        return ReservationChoice.of(self)

    @property
    def public_ip(self) -> bool | None:
        return self.props.flag("associatePublicIpAddress")

    @property
    def assigns_ipv6(self) -> bool:
        return False

    @property
    def interface_groups(self) -> list[Candidates[SecurityGroup]]:
        """The security groups of each interface that lists any, the primary one first."""
        return []

    @property
    def placement_group(self) -> Candidates[PlacementGroup]:
        return Candidates()

    @property
    def subnet(self) -> Candidates[Subnet]:
        return Candidates()

    @property
    def instance_tags(self) -> Tags:
        return Tags()

    @property
    def volume_keys(self) -> Candidates[KmsKey]:
        return Candidates()


class LaunchTemplate(Settings):
    """An `ec2.LaunchTemplate`. Its inputs describe its latest version."""

    label = "launch template"
    TYPES = (tokens.LAUNCH_TEMPLATE,)
    KIND = kinds.LAUNCH_TEMPLATE
    USER_DATA: ClassVar[dict[str, Encoding]] = {"userData": Encoding.BASE64}

    tenancy = text("placement.tenancy")
    profile = Link(InstanceProfile, "iamInstanceProfile.arn", "iamInstanceProfile.name")
    _placement_group = Link(PlacementGroup, "placement.groupName", "placement.groupId")
    _groups = Link(SecurityGroup, "vpcSecurityGroupIds")

    @once
    def _interfaces(self) -> list[Props]:
        """The primary one first."""
        return sorted(self.props.blocks("networkInterfaces"), key=_is_secondary)

    @property
    def public_ip(self) -> bool | None:
        if any(interface.may_be_set("networkInterfaceId") for interface in self._interfaces):
            raise Undecided(self.props.doubt_about("networkInterfaces", HIDDEN))
        if self.has_several_interfaces:
            return False
        return self._interfaces[0].flag("associatePublicIpAddress") if self._interfaces else None

    @property
    def has_several_interfaces(self) -> bool:
        return self.interface_count > 1

    @property
    def interface_count(self) -> int:
        return len(self._interfaces)

    @property
    def network_cards_needed(self) -> int:
        return max((interface.number("networkCardIndex") or 0 for interface in self._interfaces), default=0) + 1

    @property
    def asks_for_public_ip(self) -> bool:
        return any_of(self._interfaces, lambda interface: interface.flag("associatePublicIpAddress"))

    @property
    def asks_for_efa(self) -> bool:
        return any_of(self._interfaces, lambda interface: interface.text("interfaceType") in ("efa", "efa-only"))

    @property
    def assigns_ipv6(self) -> bool:
        keys = ("ipv6AddressCount", "ipv6Addresses", "ipv6PrefixCount", "ipv6Prefixes")
        return any(interface.is_set(key) and interface.raw(key) for interface in self._interfaces for key in keys)

    @refers
    def _interface_groups(self) -> list[Candidates[SecurityGroup]]:
        return [
            groups
            for interface in self._interfaces
            if (groups := self.refer(SecurityGroup, interface, "securityGroups"))
        ]

    @property
    def interface_groups(self) -> list[Candidates[SecurityGroup]]:
        if self.props.may_be_set("securityGroupNames"):
            raise Undecided(self.props.doubt_about("securityGroupNames", HIDDEN))
        return [groups for groups in (self._groups, *self._interface_groups) if groups]

    @property
    def placement_group(self) -> Candidates[PlacementGroup]:
        return self._placement_group

    @property
    def subnet(self) -> Candidates[Subnet]:
        return self.refer(Subnet, self._interfaces[0], "subnetId") if self._interfaces else Candidates()

    @once
    def _instance_tags(self) -> Tags:
        specifications = self.props.blocks("tagSpecifications")
        try:
            return Tags(*(Tags.from_map(it, "tags") for it in specifications if it.text("resourceType") == "instance"))
        except Undecided as undecided:
            return Tags.unknown(undecided.doubt)

    @property
    def instance_tags(self) -> Tags:
        return self._instance_tags

    @once
    def stranded_tags(self) -> Tags:
        """Its own tags, and those for volumes and interfaces. None of them reaches an instance."""
        return Tags(
            *(Tags.from_map(holder, "tags") for holder in (self.props, *self.props.blocks("tagSpecifications")))
        )

    @once
    def volumes(self) -> list[Volume]:
        return self.inline(Volume, self.props, "blockDeviceMappings")

    @property
    def volume_keys(self) -> Candidates[KmsKey]:
        return Candidates.union(volume.key for volume in self.volumes)

    def sets(self, setting: str) -> bool:
        """Whether it gives a property, such as `imageId` or `networkInterfaces[].subnetId`."""
        if setting.startswith("networkInterfaces[]."):
            key = setting.partition(".")[2]
            return any_of(self._interfaces, lambda interface: _is_given(interface, key, self.stack))
        if setting == "hibernationOptions":
            return bool(self.props.block(setting).flag("configured"))
        if setting == "iamInstanceProfile":
            return any_of(("arn", "name"), lambda key: _is_given(self.props.block(setting), key, self.stack))
        if setting == "imageId" and self.props.is_pending(setting) and self.stack.graph.edges(self.resource, setting):
            # In a pulumi-eks ManagedNodeGroup, an unknown `imageId` often turns out to be unset.
            return self.inside(tokens.EKS_MANAGED_COMPONENT) is None or self.props.is_set(setting)
        return _is_given(self.props, setting, self.stack)

    def is_current(self, version: Props) -> bool:
        """Whether a group's `launchTemplate` block selects the version that this template's inputs describe."""
        if not self.exists or version.is_pending("version") or (wanted := version.text("version")) == "$Latest":
            return True
        outputs = self.resource.outputs
        latest = outputs.raw("latestVersion")
        if wanted in (None, "$Default"):
            return bool(self.props.flag("updateDefaultVersion")) or outputs.raw("defaultVersion") == latest
        if isinstance(latest, int):
            return wanted == str(latest)
        # `latestVersion` is unknown when this update makes a new version, so a literal number names an older one.
        return latest is None and not outputs.declares("defaultVersion")


def _is_secondary(interface: Props) -> bool:
    return or_else(lambda: bool(interface.number("deviceIndex") or interface.number("networkCardIndex")), False)


def _is_given(props: Props, key: str, stack: Stack) -> bool:
    """An unknown value counts if it comes from a resource of a fitting type. Any other may turn out to be unset."""
    kind = None if props.doubt else _KINDS.get(key)
    return bool(kind and list(stack.graph.resolve(props, key, kind))) or props.is_set(key)


class LaunchConfiguration(Settings):
    """An `ec2.LaunchConfiguration`, the forerunner of the launch template."""

    label = "launch configuration"
    TYPES = (tokens.LAUNCH_CONFIGURATION,)
    KIND = kinds.LAUNCH_CONFIGURATION
    tenancy = text("placementTenancy")
    _groups = Link(SecurityGroup, "securityGroups")

    @property
    def interface_groups(self) -> list[Candidates[SecurityGroup]]:
        return [self._groups] if self._groups else []


class InstanceSettings(Settings):
    """The inputs of an `ec2.Instance` that a launch template could also give."""

    label = "instance"
    TYPES = (tokens.INSTANCE,)
    IMAGE_PATH = "ami"
    image = text(IMAGE_PATH)
    _groups = Link(SecurityGroup, "vpcSecurityGroupIds", "securityGroups")
    _subnet = Link(Subnet, "subnetId")
    _placement_group = Link(PlacementGroup, "placementGroup", "placementGroupId")

    def _require_own_interface(self) -> None:
        for key in ("networkInterfaces", "primaryNetworkInterface"):
            if self.props.may_be_set(key):
                raise Undecided(self.props.doubt_about(key, HIDDEN))

    @property
    def assigns_ipv6(self) -> bool:
        return bool(self.props.number("ipv6AddressCount")) or self.props.is_set("ipv6Addresses")

    @property
    def interface_groups(self) -> list[Candidates[SecurityGroup]]:
        self._require_own_interface()
        return [self._groups] if self._groups else []

    @property
    def placement_group(self) -> Candidates[PlacementGroup]:
        return self._placement_group

    @property
    def subnet(self) -> Candidates[Subnet]:
        return self._subnet

"""Roles, instance profiles, and the policies that roles are given."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import ClassVar, Self

from ...graph import Candidates, Props, any_of, either, like, or_else
from ..core import kinds, tokens
from ..core.entity import Attached, Entity, Link, once, refers, settled, text
from ..core.stack import Stack
from .documents import Trust, allows
from .managed_policies import Action, ManagedPolicy

WORKER_POLICY = "AmazonEKSWorkerNodePolicy"
CNI_POLICY = "AmazonEKS_CNI_Policy"
EC2_SERVICE = "ec2.amazonaws.com"
ALL_POWERFUL = ("AdministratorAccess", "PowerUserAccess")


class Policy(Entity):
    """A customer managed policy."""

    label = "policy"
    TYPES = (tokens.POLICY,)
    KIND = kinds.POLICY

    @property
    def is_managed_by_aws(self) -> bool:
        return self.resource.is_stub and ManagedPolicy.from_arn(self.resource.name) is not None


def _managed_policies(props: Props, key: str) -> list[ManagedPolicy]:
    policies = (ManagedPolicy.from_arn(arn) for arn in props.elements(key) if isinstance(arn, str))
    return [policy for policy in policies if policy]


class PolicyGrant(Entity):
    """What gives a role policies: an attachment, an inline `RolePolicy`, or the role's own properties."""

    label = "policy attachment"
    TYPES = (tokens.ROLE_POLICY_ATTACHMENT, tokens.POLICY_ATTACHMENT, tokens.EXCLUSIVE_ATTACHMENTS, tokens.ROLE_POLICY)
    _ROLE_KEYS: ClassVar = {tokens.POLICY_ATTACHMENT: "roles", tokens.EXCLUSIVE_ATTACHMENTS: "roleName"}
    _ARN_KEYS: ClassVar = {
        tokens.ROLE_POLICY: None,
        tokens.EXCLUSIVE_ATTACHMENTS: "policyArns",
        tokens.ROLE: "managedPolicyArns",
    }

    def __str__(self) -> str:
        return str(self.stack.view(Role, self.resource)) if self.resource.type == tokens.ROLE else self.title

    @refers
    def roles(self) -> Candidates[Role]:
        return self.refer(Role, self.props, self._ROLE_KEYS.get(self.resource.type, "role"))

    @property
    def arn_key(self) -> str | None:
        """The property that holds the policies' ARNs."""
        return self._ARN_KEYS.get(self.resource.type, "policyArn")

    @once
    def managed_policies(self) -> list[ManagedPolicy]:
        """The AWS managed policies that it is known to attach."""
        return _managed_policies(self.props, self.arn_key) if self.arn_key else []

    def has_custom_policy(self, test: Callable[[Props], bool]) -> bool:
        """It gives a customer managed or an inline policy that passes. The test gets what holds the document."""
        if self.arn_key is None:
            return test(self.props)
        attached = self.refer(Policy, self.props, self.arn_key)
        inline = self.props.blocks("inlinePolicies") if self.resource.type == tokens.ROLE else []
        return either(
            lambda: attached.any(lambda policy: not policy.is_managed_by_aws and test(policy.props)),
            lambda: any_of(inline, lambda it: it.is_set("policy") and test(it)),
        )


class AnyPolicyGrant(PolicyGrant):
    """A check on this class also sees each role, for its `managedPolicyArns`."""

    @classmethod
    def find(cls, stack: Stack) -> Iterable[Self]:
        return [stack.view(cls, resource) for resource in stack.graph.of_type(*cls.TYPES, tokens.ROLE)]

    @refers
    def roles(self) -> Candidates[Role]:
        return Candidates()


class Role(Entity):
    """An IAM role. Questions about its policies ignore `Deny`, resources and conditions."""

    label = "role"
    TYPES = (tokens.ROLE,)
    KIND = kinds.ROLE

    path = text("path")
    _name = settled("name")
    _attached: Attached[PolicyGrant] = Attached(lambda: PolicyGrant, lambda it: it.roles)

    @property
    def name(self) -> str | None:
        key = self.resource.name
        return like(key, key.rpartition("/")[2]) if self.resource.is_stub else self._name

    def is_same_as(self, other: Role) -> bool:
        """A role that is out of view is matched by its name, since one place may give its ARN and another its name."""
        return self is other or ((self.resource.is_stub or other.resource.is_stub) and self.name == other.name)

    @once
    def trust(self) -> Trust:
        return Trust(self.props.document("assumeRolePolicy"))

    @property
    def trusts_ec2(self) -> bool:
        return self.trust.lets(EC2_SERVICE)

    def _any_grant(self, test: Callable[[PolicyGrant], bool]) -> bool:
        return either(lambda: test(self.stack.view(AnyPolicyGrant, self.resource)), lambda: self._attached.any(test))

    def _has_managed_policy(self, test: Callable[[ManagedPolicy], bool]) -> bool:
        return either(
            lambda: self._any_grant(lambda grant: any(map(test, grant.managed_policies))),
            # A refresh records policies that were attached elsewhere.
            lambda: any(map(test, _managed_policies(self.resource.outputs, "managedPolicyArns"))),
        )

    def attaches(self, *names: str) -> bool:
        """It has an AWS managed policy of one of these names, or a later edition such as `...PolicyV2`."""
        wanted = tuple(name.lower() for name in names)
        return self._has_managed_policy(lambda policy: policy.name.lower().startswith(wanted))

    def may(self, action: str, *policy_names: str) -> bool:
        """One of its policies allows the action. For an action outside `Action`, name the AWS policies that do."""
        is_listed = action in tuple(Action)
        return either(
            lambda: self.attaches(*policy_names, *ALL_POWERFUL),
            lambda: is_listed and self._has_managed_policy(lambda policy: policy.allows(action)),
            lambda: self._has_custom_policy(lambda holder: allows(holder.document("policy"), action)),
        )

    def _has_custom_policy(self, test: Callable[[Props], bool]) -> bool:
        return self._any_grant(lambda grant: grant.has_custom_policy(test))

    def may_do_the_work_of(self, name: str) -> bool:
        """It has this AWS managed policy, or one that could stand in for it: a custom one, or one that is unlisted."""
        return either(
            lambda: self.attaches(name, *ALL_POWERFUL),
            lambda: self._has_managed_policy(lambda policy: policy.is_for_eks and not policy.as_listed),
            lambda: self._has_custom_policy(bool),
        )

    @property
    def is_for_nodes(self) -> bool:
        return or_else(lambda: self.attaches(WORKER_POLICY), False)


class InstanceProfile(Entity):
    """What hands a role to an EC2 instance."""

    label = "instance profile"
    TYPES = (tokens.INSTANCE_PROFILE,)
    KIND = kinds.INSTANCE_PROFILE
    role = Link(Role, "role")

    @staticmethod
    def is_named_in(holder: Entity, key: str) -> bool:
        """The property holds the ARN of an instance profile."""
        return not holder.props.is_pending(key) and ":instance-profile/" in (holder.props.text(key) or "")

    @staticmethod
    def behind(holder: Entity, key: str) -> InstanceProfile | None:
        """The one resource that an unknown property is computed from, if that is an instance profile."""
        edges = holder.stack.graph.edges(holder.resource, key) if holder.props.is_pending(key) else []
        is_profile = len(edges) == 1 and edges[0].type == tokens.INSTANCE_PROFILE
        return holder.stack.view(InstanceProfile, edges[0]) if is_profile else None

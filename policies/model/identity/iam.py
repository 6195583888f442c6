"""Roles, instance profiles and policies."""

from __future__ import annotations

from collections.abc import Iterator
from fnmatch import fnmatchcase

from ...graph import HIDDEN, Candidates, Props, Undecided, either, or_else
from ..core import kinds, tokens
from ..core.entity import Attached, Entity, Link, once, refers, settled, text

WORKER_POLICY = "AmazonEKSWorkerNodePolicy"
CNI_POLICY = "AmazonEKS_CNI_Policy"
_ALL_POWERFUL = frozenset({"AdministratorAccess", "PowerUserAccess"})
_AWS_MANAGED = ":iam::aws:policy/"


def allowing(document: Props) -> Iterator[Props]:
    return (statement for statement in document.blocks("Statement") if statement.text("Effect") != "Deny")


def principals(statement: Props, kind: str) -> list[str]:
    return ["*"] if statement.raw("Principal") == "*" else statement.block("Principal").texts(kind)


def _allows(document: Props, action: str) -> bool:
    return any(
        statement.declares("NotAction")
        or any(fnmatchcase(action.lower(), it.lower()) for it in statement.texts("Action"))
        for statement in allowing(document)
    )


class Policy(Entity):
    label = "policy"
    TYPES = (tokens.POLICY,)
    KIND = kinds.POLICY


class PolicyGrant(Entity):
    """Any of the resources that give a role a policy."""

    TYPES = (tokens.ROLE_POLICY_ATTACHMENT, tokens.POLICY_ATTACHMENT, tokens.EXCLUSIVE_ATTACHMENTS, tokens.ROLE_POLICY)
    _ROLE_KEYS = {tokens.POLICY_ATTACHMENT: "roles", tokens.EXCLUSIVE_ATTACHMENTS: "roleName"}  # noqa: RUF012

    @refers
    def roles(self) -> Candidates[Role]:
        return self.refer(Role, self.props, self._ROLE_KEYS.get(self.resource.type, "role"))

    @property
    def arn_key(self) -> str | None:
        if self.resource.type == tokens.ROLE_POLICY:
            return None
        return "policyArns" if self.resource.type == tokens.EXCLUSIVE_ATTACHMENTS else "policyArn"

    def attaches(self, names: frozenset[str]) -> bool:
        return self.arn_key is not None and _attaches(self.props, self.arn_key, names)

    def allows(self, action: str) -> bool:
        if self.arn_key is None:
            return _allows(self.props.document("policy"), action)
        return _custom_allows(self, self.arn_key, action)


def _attaches(props: Props, key: str, names: frozenset[str]) -> bool:
    """One of the ARNs is of an AWS policy with one of these names."""
    arns = (arn for arn in props.elements(key) if isinstance(arn, str))
    return any(_AWS_MANAGED in arn and arn.rpartition("/")[2] in names for arn in arns)


def _custom_allows(holder: Entity, key: str, action: str) -> bool:
    def allows(policy: Policy) -> bool:
        is_managed_by_aws = policy.resource.is_stub and _AWS_MANAGED in policy.resource.name
        return not is_managed_by_aws and _allows(policy.props.document("policy"), action)

    return holder.refer(Policy, holder.props, key).any(allows)


class Role(Entity):
    label = "role"
    TYPES = (tokens.ROLE,)
    KIND = kinds.ROLE

    path = text("path")
    _name = settled("name")
    _grants: Attached[PolicyGrant] = Attached(lambda: PolicyGrant, lambda it: it.roles)

    @property
    def name(self) -> str | None:
        return self.resource.name.rpartition("/")[2] if self.resource.is_stub else self._name

    @once
    def trusts_ec2(self) -> bool:
        document = self.props.document("assumeRolePolicy")
        if not document.declares("Statement"):
            raise Undecided(HIDDEN.doubt(f"assumeRolePolicy of {self.resource}"))
        services = (service for statement in allowing(document) for service in principals(statement, "Service"))
        return any(service == "*" or service.startswith("ec2.amazonaws.com") for service in services)

    def attaches(self, *names: str) -> bool:
        """It has an AWS policy of one of these names."""
        wanted = frozenset(names)
        return _attaches(self.props, "managedPolicyArns", wanted) or self._grants.any(
            lambda grant: grant.attaches(wanted)
        )

    def may(self, action: str, *policy_names: str) -> bool:
        """It has one of these AWS policies, or a policy of its own that allows the action."""
        return either(
            lambda: self.attaches(*policy_names, *_ALL_POWERFUL),
            lambda: _custom_allows(self, "managedPolicyArns", action),
            lambda: any(_allows(inline.document("policy"), action) for inline in self.props.blocks("inlinePolicies")),
            lambda: self._grants.any(lambda grant: grant.allows(action)),
            # A refresh records policies that were attached elsewhere.
            lambda: _attaches(self.resource.outputs, "managedPolicyArns", frozenset(policy_names)),
        )

    @property
    def is_for_nodes(self) -> bool:
        return or_else(lambda: self.attaches(WORKER_POLICY), False)


class InstanceProfile(Entity):
    label = "instance profile"
    TYPES = (tokens.INSTANCE_PROFILE,)
    KIND = kinds.INSTANCE_PROFILE
    role = Link(Role, "role")

"""Which account and region a resource is in. A name is unique only within those."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

from .logic import or_else
from .props import Props
from .resource import Resource

_WITH_OWN_ARN = (
    *(f"aws:ec2/{name}:" for name in ("vpc", "securityGroup", "instance", "placementGroup")),
    *(f"aws:ec2/{name}:" for name in ("launchTemplate", "launchConfiguration")),
    *(f"aws:iam/{name}:" for name in ("role", "policy", "instanceProfile")),
    *(f"aws:eks/{name}:" for name in ("cluster", "nodeGroup", "addon", "fargateProfile")),
    "aws:autoscaling/group:",
    "aws:resourcegroups/group:",
)
"""How the types start whose `arn` is in the account that made them. A shared subnet's, for one, is its owner's."""


class Home(NamedTuple):
    """None stands for what is not known."""

    account: str | None
    region: str | None


class Accounts:
    def __init__(self, resources: Iterable[Resource]) -> None:
        self._resources = resources
        self._homes: dict[Resource, Home] = {}
        self._by_provider: dict[tuple[str, str], Home] | None = None

    def home(self, resource: Resource) -> Home:
        """By its own ARN, or else by its provider's settings, or by the ARNs of that provider's other resources."""
        home = self._homes.get(resource)
        if home is None:
            own, shared = _in_arn(resource), self._of_provider(resource)
            account = own.account or _configured_account(resource) or shared.account
            home = self._homes[resource] = Home(account, own.region or resource.region or shared.region)
        return home

    def are_apart(self, one: Resource, other: Resource) -> bool:
        """They are in different accounts or regions, so that `one` cannot mean `other` by its name."""
        mine, theirs = self.home(one), self.home(other)
        if mine.region and theirs.region and mine.region != theirs.region and ":iam/" not in other.type:
            return True
        if mine.account and theirs.account:
            return mine.account != theirs.account
        # One program has two sets of credentials in order to reach two accounts.
        is_same_stack = one.origin == other.origin and one.provider and other.provider
        return bool(is_same_stack) and _login(one) != _login(other) and other.urn not in one.dependencies

    def are_together(self, one: Resource, other: Resource) -> bool:
        """They are known to be in one account, and not known to be in two regions."""
        if one.origin == other.origin and _provider_urn(one) == _provider_urn(other):
            return True
        return self.home(one).account is not None and self.home(one).account == self.home(other).account

    def _of_provider(self, resource: Resource) -> Home:
        if self._by_provider is None:
            self._by_provider = {}
            for it in self._resources:
                key = it.origin, _provider_urn(it)
                if all(self._by_provider.get(key, _UNKNOWN)):
                    continue
                # One that depends on nothing may have been read with get(), from another account.
                if it.provider and not it.is_observed and it.dependencies and (home := _in_arn(it)).account:
                    self._by_provider[key] = home
        return self._by_provider.get((resource.origin, _provider_urn(resource)), _UNKNOWN)


_UNKNOWN = Home(None, None)


def _provider_urn(resource: Resource) -> str:
    return resource.provider.urn if resource.provider else ""


def _split(arn: str | None) -> Home:
    parts = (arn or "").split(":")
    return Home(parts[4] or None, parts[3] or None) if len(parts) > 5 else _UNKNOWN


def _in_arn(resource: Resource) -> Home:
    if not resource.type.startswith(_WITH_OWN_ARN):
        return _UNKNOWN
    home = _split(or_else(lambda: resource.outputs.text("arn"), None))
    return home._replace(account=None) if home.account == "aws" else home


def _assumed_role(config: Props) -> str | None:
    """pulumi-aws 6 takes `assumeRole`, and 7 a chain in `assumeRoles`."""
    roles = [config.document("assumeRole"), *config.parsed("assumeRoles").blocks("assumeRoles")]
    return or_else(lambda: roles[-1].text("roleArn"), None)


def _configured_account(resource: Resource) -> str | None:
    if not resource.provider:
        return None
    config = resource.provider.config
    allowed = or_else(lambda: config.parsed("allowedAccountIds").texts("allowedAccountIds"), list[str]())
    return _split(_assumed_role(config)).account or (allowed[0] if len(allowed) == 1 else None)


def _login(resource: Resource) -> tuple[object, ...]:
    """What selects the provider's credentials."""
    config = resource.provider.config if resource.provider else None
    if config is None or config.doubt:
        return ()
    return config.raw("profile"), config.raw("accessKey"), _assumed_role(config)

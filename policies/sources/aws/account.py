"""Clients for the account and the region that a resource's own provider uses."""

from __future__ import annotations

import os
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

import boto3
import botocore.session
from botocore.config import Config
from botocore.exceptions import BotoCoreError, ClientError

from ...graph import Props, Resource, reveal
from .transport import Transport

_SERVICES = ("ec2", "eks", "sts")
_BRIEFLY = Config(retries={"mode": "standard", "total_max_attempts": 2})

FindFile = Callable[[str], str]
"""Turns a path from a provider's settings, which may be relative to the user's project, into one that can be opened."""


class AssumedRole(NamedTuple):
    arn: str
    session: str
    external_id: str | None
    token: str | None
    token_file: str | None


class Clients(NamedTuple):
    ec2: Any
    eks: Any
    sts: Any

    def account_id(self) -> str | None:
        """It needs no permission. None where STS cannot be reached, which must not stop the look-ups."""
        try:
            return str(self.sts.get_caller_identity()["Account"])
        except (BotoCoreError, ClientError):
            return None


class Account(NamedTuple):
    """A provider's settings. Resources whose providers have equal settings are looked up together."""

    region: str | None
    profile: str | None = None
    keys: tuple[str | None, ...] = (None, None, None)
    files: tuple[str | None, ...] = (None, None)
    roles: tuple[AssumedRole, ...] = ()
    sts_region: str | None = None
    skips_metadata: bool = False
    transport: Transport = Transport()

    def __repr__(self) -> str:
        return f"Account({self.region})"  # it holds keys

    @classmethod
    def of(cls, resource: Resource, find: FindFile) -> Account:
        """Undecided while the provider's settings are unknown: other credentials might be another account's."""
        # The provider reads AWS_REGION before AWS_DEFAULT_REGION. boto3 reads only the second.
        own_region, default_region = _text(resource.inputs, "region"), os.environ.get("AWS_REGION") or None
        if resource.provider is None:
            return cls(own_region or default_region)
        config = resource.provider.config
        roles = (
            _role(role, find)
            for key in ("assumeRoleWithWebIdentity", "assumeRole", "assumeRoles")
            for role in config.parsed(key).blocks(key)
        )
        files = (config.parsed(key).texts(key) for key in ("sharedConfigFiles", "sharedCredentialsFiles"))
        return cls(
            own_region or _text(config, "region") or default_region,
            _text(config, "profile"),
            tuple(_text(config, key) for key in ("accessKey", "secretKey", "token")),
            tuple(find(reveal(paths[0])) if paths else None for paths in files),
            tuple(filter(None, roles)),
            _text(config, "stsRegion"),
            bool(config.flag("skipMetadataApiCheck")),
            _transport(config, find),
        )

    def connect(self) -> Clients:
        transport, core = self.transport, botocore.session.Session(profile=self.profile)
        paths = (*self.files, transport.ca_bundle)
        for variable, path in zip(("config_file", "credentials_file", "ca_bundle"), paths, strict=True):
            if path:
                core.set_config_variable(variable, path)
        # For the clients that botocore makes itself, to get a profile's credentials from STS or from SSO.
        core.set_default_client_config(
            Config(
                proxies=transport.proxies_for(f"https://sts.{self.region}.amazonaws.com"),
                use_fips_endpoint=transport.uses_fips,
            )
        )
        session = boto3.Session(*self.keys, region_name=self.region, botocore_session=core)
        if self.skips_metadata:
            core.get_component("credential_provider").remove("iam-role")
        for role in self.roles:
            granted = _assume(transport.client(session, "sts", self.sts_region), role)["Credentials"]
            core.set_credentials(granted["AccessKeyId"], granted["SecretAccessKey"], granted["SessionToken"])
        return Clients(
            transport.client(session, "ec2"),
            transport.client(session, "eks"),
            transport.client(session, "sts", self.sts_region, _BRIEFLY),
        )


def _text(props: Props, key: str) -> str | None:
    value = props.text(key)
    return reveal(value) if value else None


def _file(props: Props, key: str, find: FindFile) -> str | None:
    path = _text(props, key)
    return path and find(path)


def _role(props: Props, find: FindFile) -> AssumedRole | None:
    if not (arn := _text(props, "roleArn")):
        return None
    return AssumedRole(
        arn,
        _text(props, "sessionName") or "eksguard",
        _text(props, "externalId"),
        _text(props, "webIdentityToken"),
        _file(props, "webIdentityTokenFile", find),
    )


def _transport(config: Props, find: FindFile) -> Transport:
    endpoints = {
        name: url
        for entry in config.parsed("endpoints").blocks("endpoints")
        for name in _SERVICES
        if (url := _text(entry, name))
    }

    def proxy(key: str) -> str | None:
        """An empty one turns off the environment's proxy."""
        return _text(config, key) or ("" if config.declares(key) else None)

    return Transport(
        tuple(sorted(endpoints.items())),
        proxy("httpProxy"),
        proxy("httpsProxy"),
        _text(config, "noProxy"),
        _file(config, "customCaBundle", find),
        bool(config.flag("insecure")),
        config.flag("useFipsEndpoint") or None,
        config.flag("useDualstackEndpoint") or None,
    )


def _assume(sts: Any, role: AssumedRole) -> Any:
    request = {"RoleArn": role.arn, "RoleSessionName": role.session}
    if token := role.token or (role.token_file and Path(role.token_file).read_text(encoding="utf-8").strip()):
        return sts.assume_role_with_web_identity(**request, WebIdentityToken=token)
    return sts.assume_role(**request, **({"ExternalId": role.external_id} if role.external_id else {}))

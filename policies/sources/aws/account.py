"""Clients for the account and the region that a resource's own provider uses."""

from __future__ import annotations

from pathlib import Path
from typing import Any, NamedTuple

import boto3
import botocore.session
from botocore.config import Config

from ...graph import Props, Resource, reveal

_CLIENT_CONFIG = Config(connect_timeout=5, read_timeout=20, retries={"mode": "standard", "total_max_attempts": 4})
_SERVICES = ("ec2", "eks", "sts")


class AssumedRole(NamedTuple):
    arn: str
    session: str
    external_id: str | None
    token: str | None = None
    token_file: str | None = None


def _text(props: Props, key: str) -> str | None:
    value = props.text(key)
    return reveal(value) if value else None


def _role(props: Props) -> AssumedRole | None:
    arn = _text(props, "roleArn")
    keys = ("externalId", "webIdentityToken", "webIdentityTokenFile")
    return (
        AssumedRole(arn, _text(props, "sessionName") or "eksguard", *(_text(props, key) for key in keys))
        if arn
        else None
    )


class Account(NamedTuple):
    region: str | None = None
    profile: str | None = None
    keys: tuple[str | None, ...] = (None, None, None)
    files: tuple[str | None, ...] = (None, None)
    roles: tuple[AssumedRole, ...] = ()
    endpoints: tuple[tuple[str, str], ...] = ()
    skips_metadata: bool = False

    def __repr__(self) -> str:
        return f"Account({self.region})"  # it holds keys

    @classmethod
    def of(cls, resource: Resource) -> Account:
        """Undecided while the provider's settings are unknown: other credentials might be another account's."""
        own_region = _text(resource.inputs, "region")
        if resource.provider is None:
            return cls(own_region)
        config = resource.provider.config
        assumed = [
            role
            for key in ("assumeRoleWithWebIdentity", "assumeRole", "assumeRoles")
            for role in config.parsed(key).blocks(key)
        ]
        files = (config.parsed(key).texts(key) for key in ("sharedConfigFiles", "sharedCredentialsFiles"))
        endpoints = {
            name: url
            for entry in config.parsed("endpoints").blocks("endpoints")
            for name in _SERVICES
            if (url := _text(entry, name))
        }
        return cls(
            own_region or _text(config, "region"),
            _text(config, "profile"),
            tuple(_text(config, key) for key in ("accessKey", "secretKey", "token")),
            tuple(reveal(paths[0]) if paths else None for paths in files),
            tuple(filter(None, map(_role, assumed))),
            tuple(sorted(endpoints.items())),
            bool(config.flag("skipMetadataApiCheck")),
        )

    def connect(self) -> tuple[Any, Any]:
        """An EC2 client and an EKS client."""
        core = botocore.session.Session(profile=self.profile)
        for variable, path in zip(("config_file", "credentials_file"), self.files, strict=True):
            if path:
                core.set_config_variable(variable, path)
        if self.skips_metadata:
            core.get_component("credential_provider").remove("iam-role")
        session = boto3.Session(*self.keys, region_name=self.region, botocore_session=core)
        for role in self.roles:
            granted = self._assume(self._client(session, "sts"), role)["Credentials"]
            session = boto3.Session(
                granted["AccessKeyId"], granted["SecretAccessKey"], granted["SessionToken"], session.region_name
            )
        return self._client(session, "ec2"), self._client(session, "eks")

    def _client(self, session: Any, service: str) -> Any:
        return session.client(service, endpoint_url=dict(self.endpoints).get(service), config=_CLIENT_CONFIG)

    @staticmethod
    def _assume(sts: Any, role: AssumedRole) -> Any:
        request = {"RoleArn": role.arn, "RoleSessionName": role.session}
        if token := role.token or (role.token_file and Path(role.token_file).read_text(encoding="utf-8").strip()):
            return sts.assume_role_with_web_identity(**request, WebIdentityToken=token)
        return sts.assume_role(**request, **({"ExternalId": role.external_id} if role.external_id else {}))

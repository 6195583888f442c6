"""How a provider reaches AWS: its endpoints, proxies, CA bundle and FIPS setting."""

from __future__ import annotations

import os
from typing import Any, NamedTuple
from urllib.parse import urlsplit
from urllib.request import getproxies_environment, proxy_bypass_environment  # type: ignore[attr-defined]

from botocore.config import Config

_LIMITS = Config(connect_timeout=5, read_timeout=20, retries={"mode": "standard", "total_max_attempts": 4})
_NEVER_PROXIED = "localhost,127.0.0.1,::1"


class Transport(NamedTuple):
    """None, for any setting, leaves it to boto3, which reads the environment and the profile as the provider does."""

    endpoints: tuple[tuple[str, str], ...] = ()
    http_proxy: str | None = None
    https_proxy: str | None = None
    no_proxy: str | None = None
    ca_bundle: str | None = None
    is_insecure: bool = False
    uses_fips: bool | None = None
    uses_dual_stack: bool | None = None

    def __repr__(self) -> str:
        return "Transport()"  # a proxy's address can hold a password

    def client(self, session: Any, service: str, region: str | None = None, config: Config | None = None) -> Any:
        endpoint = dict(self.endpoints).get(service)
        # boto3 refuses FIPS and dual stack beside a custom endpoint. For the provider, the endpoint wins.
        is_custom = endpoint or any(map(os.environ.get, ("AWS_ENDPOINT_URL", f"AWS_ENDPOINT_URL_{service.upper()}")))
        variant = Config(
            use_fips_endpoint=False if is_custom else self.uses_fips,
            use_dualstack_endpoint=False if is_custom else self.uses_dual_stack,
        )
        settings = _LIMITS.merge(variant).merge(config or Config())
        verify = False if self.is_insecure else self.ca_bundle
        client = session.client(service, region, endpoint_url=endpoint, verify=verify, config=settings)
        if (proxies := self.proxies_for(client.meta.endpoint_url)) is None:
            return client
        # Only a client can tell its address, on which the choice of a proxy depends.
        settings = settings.merge(Config(proxies=proxies))
        return session.client(service, region, endpoint_url=endpoint, verify=verify, config=settings)

    def proxies_for(self, url: str) -> dict[str, str] | None:
        """As the provider chooses: its own settings win, and `httpProxy` serves HTTPS too if nothing else does."""
        if self.http_proxy is None and self.https_proxy is None and not self.no_proxy:
            return None
        environment = getproxies_environment()
        exceptions = f"{self.no_proxy or environment.get('no', '')}".replace("*.", ".")
        host = urlsplit(url).netloc
        if any(proxy_bypass_environment(host, {"no": hosts}) for hosts in (exceptions, _NEVER_PROXIED)):
            return {}
        chosen = {
            "http": environment.get("http") if self.http_proxy is None else self.http_proxy,
            "https": environment.get("https", self.http_proxy) if self.https_proxy is None else self.https_proxy,
        }
        return {scheme: proxy for scheme, proxy in chosen.items() if proxy}

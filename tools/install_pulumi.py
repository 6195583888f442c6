"""Installs the Pulumi CLI from conda-forge into the checkout. It needs no conda."""

import asyncio

import rattler

from .offline import CLI_PREFIX

_PACKAGES = ["pulumi-core 3.125.*", "pulumi-sdk-python 3.125.*"]


async def install() -> None:
    records = await rattler.solve(["conda-forge"], _PACKAGES, virtual_packages=rattler.VirtualPackage.detect())
    # The checkout has its own Python, so the one that these packages ask for is left out.
    wanted = [record for record in records if record.name.normalized.startswith("pulumi")]
    await rattler.install(wanted, CLI_PREFIX, cache_dir=CLI_PREFIX.with_name("cache"), show_progress=False)


if __name__ == "__main__":
    asyncio.run(install())

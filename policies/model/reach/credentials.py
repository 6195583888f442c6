"""Whether pods can reach the AWS service that hands out their credentials."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from ...graph import Candidates, or_else, passing
from ..eks.cluster import Cluster, FargateProfile
from ..network.subnet import Subnet
from .node import Client, Proxy, nodes_of, serves_name


def subnets_cut_off_from(service: str, cluster: Cluster) -> list[Subnet]:
    """The subnets in which the cluster's pods run on endpoints alone, with none for this service."""
    return cluster.stack.remembered(_cut_off, service, cluster)


def _cut_off(service: str, cluster: Cluster) -> list[Subnet]:
    found = passing(_clients(cluster), lambda client: _lacks(client, service))
    return list(dict.fromkeys(client.subnet for client in found))


def _clients(cluster: Cluster) -> Iterator[Client]:
    """One for each subnet. Where a list of subnets is unknown, only if all its candidates are alike."""
    clusters = Candidates([cluster])
    groups: list[Candidates[Client]] = [nodes_of(launch) for pool in cluster.pools for launch in pool.launches.sure]
    users: list[Cluster | FargateProfile] = [*cluster.fargate_profiles.sure]
    if or_else(lambda: cluster.is_auto_mode, False):
        users.append(cluster)
    groups += (user.subnets.map(partial(Client, user, clusters=clusters)) for user in users)
    for clients in groups:
        isolated = or_else(partial(clients.certainly, _is_isolated), None)
        yield from isolated.items if isolated else ()


def _is_isolated(client: Client) -> bool:
    table = client.table
    return not (table.default_route(4) or table.default_route(6) or table.other_exits or table.is_propagated_to)


def _lacks(client: Client, service: str) -> bool:
    # Without a registry either, the nodes never start, which is the fault to report.
    if not client.endpoints("ecr.api").any(serves_name) or client.endpoints(service).any(serves_name):
        return False
    return client.proxy is not Proxy.YES

"""Edits that the cases of several change rules make."""

from policies.testing.fake_aws import UNKNOWN
from policies.testing.program import Lookup, Program

NOT_KNOWN_YET = Lookup(UNKNOWN)


def rename(s, resource, *, alias=False):
    if alias:
        resource.state["aliases"] = [s.urn(resource)]
    resource.logical_name += "-2"
    return resource


def delete_first(*resources):
    for resource in resources:
        resource.state["deleteBeforeReplace"] = True


def spare_subnet(s, name="spare", cidr="10.0.20.0/24", zone="a"):
    return s.subnet(name, cidr, zone=zone)


def cluster_subnets(s, *subnets):
    s.cluster.set(vpcConfig={"subnetIds": [it if isinstance(it, str) else it.id for it in subnets]})


def other_stack(s, project="apps"):
    s.others.append(Program(project))
    return s.others[-1]

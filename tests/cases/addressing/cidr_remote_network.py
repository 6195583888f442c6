from policies.testing.program import computed

from ..case import BLOCK, PASS, WARN, cases_of
from ..parts import default_via, ipv6_cluster, vpc_config
from ..routing.parts import attached
from .parts import secondary

case = cases_of("cidr-remote-network")

NODES, PODS = "10.80.0.0/16", "10.85.0.0/16"


def hybrid(s, nodes=(NODES,), pods=(PODS,)):
    lists = {"remoteNodeNetworks": {"cidrs": list(nodes)}, "remotePodNetworks": {"cidrs": list(pods)}}
    s.cluster.set(remoteNetworkConfig=lists)
    return s.route("office", s.private_table, "10.64.0.0/10", transitGatewayId=attached(s))


@case(BLOCK)
def range_of_the_vpc(s):
    """https://github.com/aws/aws-cdk/pull/33767"""
    hybrid(s, nodes=["10.0.0.0/16"])


@case(WARN, first=BLOCK)
def secondary_block(s):
    secondary(s, "100.64.0.0/16")
    hybrid(s, pods=["100.64.0.0/18"])


@case(BLOCK, lists=[{"pods": [NODES]}, {"nodes": [NODES, "10.80.4.0/24"]}])
def each_other(s, lists):
    hybrid(s, **lists)


@case(BLOCK)
def service_range_beside_an_unknown(s):
    hybrid(s, nodes=[computed(NODES, s.eip)])
    s.cluster.set(kubernetesNetworkConfig={"serviceIpv4Cidr": "10.85.0.0/20"})


@case(BLOCK)
def on_an_ipv6_cluster(s):
    ipv6_cluster(s)
    hybrid(s)


@case(BLOCK, config=[None, {"authenticationMode": "CONFIG_MAP", "bootstrapClusterCreatorAdminPermissions": True}])
def config_map(s, config):
    hybrid(s)
    s.remove(s.entry)
    s.cluster.set(accessConfig=config)


@case(PASS, first=BLOCK)
def mode_that_was_changed_by_hand(s):
    hybrid(s)
    s.remove(s.entry)
    s.cluster.set(accessConfig=None).recorded["accessConfig"] = {"authenticationMode": "API"}


@case(WARN)
def no_route(s):
    s.remove(hybrid(s))


@case(WARN)
def route_to_the_nodes_alone(s):
    hybrid(s).set(destinationCidrBlock=NODES)


@case(WARN)
def both_endpoints(s):
    hybrid(s)
    vpc_config(s, endpointPrivateAccess=True)


@case(PASS, way=["route", "default", "propagation"])
def reachable(s, way):
    route = hybrid(s, nodes=[NODES, NODES])
    vpc_config(s, endpointPrivateAccess=True, endpointPublicAccess=False)
    if way != "route":
        s.remove(route)
        if way == "default":
            default_via(s, transitGatewayId=route.inputs["transitGatewayId"])
        else:
            s.private_table.set(propagatingVgws=["vgw-01"])


@case(PASS)
def turned_off(s):
    hybrid(s, nodes=[], pods=[])
    s.remove(s.entry)
    s.cluster.set(accessConfig=None)

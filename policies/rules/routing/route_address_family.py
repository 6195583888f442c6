"""A route sends IPv6 to a target that carries only IPv4, or the reverse.

Why: A NAT gateway takes no IPv6 destination outside `64:ff9b::/96`, an egress-only gateway takes no IPv4, a carrier
gateway takes no IPv6, and an endpoint takes no prefix list. The route fails to create.

Example:
    aws.ec2.Route("ipv6", route_table_id=private.id, destination_ipv6_cidr_block="::/0", nat_gateway_id=nat.id)

Use instead:
    aws.ec2.Route("ipv6", route_table_id=private.id, destination_ipv6_cidr_block="::/0",
                  egress_only_gateway_id=egress_only.id)

Fix: Send outbound IPv6 to an egress-only gateway, and outbound IPv4 to a NAT gateway.

Errors:
    cannot be the next hop

References:
    https://docs.aws.amazon.com/vpc/latest/userguide/nat-gateway-nat64-dns64.html
    https://www.pulumi.com/registry/packages/aws/api-docs/ec2/route/
    https://github.com/eksctl-io/eksctl/issues/4603
    https://github.com/hashicorp/terraform-provider-aws/issues/21195
    https://github.com/hashicorp/terraform-provider-aws/issues/37406
"""

from ...model import Route, Via
from ...model.cidr import NAT64
from ..fault import Fault, Faults, violation
from ..rule import Level, Rule

rule = Rule("route-address-family", Level.MANDATORY, __doc__)


@rule.check(Route, local=True)
def family_fits_target(route: Route) -> Faults:
    target = route.target

    def refused(kind: str, sends: str, fix: str, *, certain: bool = True) -> Fault:
        effect = "The route is refused, and the update fails."
        cause = f"{route} sends {sends}."
        return violation(route, cause, effect=effect, fix=fix, certain=certain, path=target.field, kind=kind)

    is_block = not route.is_to_prefix_list
    if route.is_to_prefix_list and target.field == Via.ENDPOINT.field:
        fix = "remove the route, and attach the endpoint with a VpcEndpointRouteTableAssociation"
        yield refused("prefix-list-to-endpoint", f"a prefix list to {target}", fix)
    elif target.vias.isdisjoint((Via.NAT, Via.EGRESS_ONLY, Via.CARRIER)):
        return
    elif route.version == 4 and target.is_a(Via.EGRESS_ONLY):
        sends = f"IPv4 to {target}, which carries only IPv6"
        yield refused("ipv4-to-egress-only", sends, "send it to a NAT gateway", certain=is_block)
    elif route.version == 6 and target.is_a(Via.CARRIER):
        sends = f"IPv6 to {target}, which carries only IPv4"
        yield refused("ipv6-to-carrier", sends, "remove the route", certain=is_block)
    elif route.version == 6 and target.is_a(Via.NAT) and not (route.cidr and NAT64.contains(route.cidr)):
        sends = f"IPv6 to {target}, which takes only {NAT64} of it"
        yield refused("ipv6-to-nat", sends, "send it to an egress-only gateway, as egressOnlyGatewayId")

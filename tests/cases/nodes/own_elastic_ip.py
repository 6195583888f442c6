"""A node in a public subnet that gives itself an address as it boots."""

from ..case import BLOCK, WARN, cases_of

case = cases_of("node-egress")


def in_public_subnet_with_no_address(s, line):
    s.public[0].set(mapPublicIpOnLaunch=False)
    s.nodes(subnets=s.public[:1], user_data=s.bootstrap.replace("\n", f"\n{line}\n", 1))


@case(WARN, is_new=[True, False])
def attaches_its_own_elastic_ip(s, is_new):
    allocation = s.add("ec2.Eip", "node").id if is_new else "eipalloc-01"
    in_public_subnet_with_no_address(s, f"aws ec2 associate-address --allocation-id {allocation} --instance-id $ID")


@case(BLOCK)
def elastic_ip_only_in_a_comment(s):
    in_public_subnet_with_no_address(s, "# aws ec2 associate-address")

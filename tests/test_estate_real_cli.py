"""A network, a transit stack and two clusters, in two environments, under the real CLI.

Each program reads the change to make from the variable CHANGE.
"""

import json

from click.testing import CliRunner

from policies.cli import main

from .real_cli import configured, reported

COMMON = """
import json, os, pulumi, pulumi_aws as aws
changes = os.environ.get("CHANGE", "").split()
if "harmless" in changes:
    aws.s3.Bucket("logs")
def network_output(name):
    return network.require_output(name)
if pulumi.get_project() != "network":
    network = pulumi.StackReference("net", stack_name=f"organization/network/{pulumi.get_stack()}")
"""
NETWORK = """
vpc = aws.ec2.Vpc("main", cidr_block="10.0.0.0/16", enable_dns_hostnames=True, enable_dns_support="dns" not in changes,
    tags={"cost": "shared"} if "harmless" in changes else None)
table = aws.ec2.RouteTable("private", vpc_id=vpc.id)
subnets = []
for number, zone in enumerate("abc"):
    if zone == "c" and "subnet" in changes:
        continue
    subnets.append(aws.ec2.Subnet(f"private-{zone}", vpc_id=vpc.id, cidr_block=f"10.0.{number}.0/24",
        availability_zone=f"us-west-2{zone}", tags={"kubernetes.io/role/internal-elb": "1"}))
    if zone != "b" or "association" not in changes:
        aws.ec2.RouteTableAssociation(f"private-{zone}", subnet_id=subnets[-1].id, route_table_id=table.id)
if "acl" in changes:
    aws.ec2.NetworkAcl("closed", vpc_id=vpc.id, subnet_ids=[it.id for it in subnets])
rule = {"protocol": "-1", "from_port": 0, "to_port": 0, "cidr_blocks": ["0.0.0.0/0"]}
group = aws.ec2.SecurityGroup("nodes", vpc_id=vpc.id, ingress=[rule], egress=[] if "group" in changes else [rule])
reservation = aws.ec2.CapacityReservation("gpu", instance_type="p5.48xlarge", instance_platform="Linux/UNIX",
    instance_count=4, availability_zone="us-west-2b" if "reservation" in changes else "us-west-2a")
for name, value in {"vpc": vpc, "table": table, "group": group, "reservation": reservation}.items():
    pulumi.export(name, value.id)
pulumi.export("subnets", [it.id for it in subnets])
"""
TRANSIT = """
attachment = aws.ec2transitgateway.VpcAttachment("hub", transit_gateway_id="tgw-0123", vpc_id=network_output("vpc"),
    subnet_ids=network_output("subnets"))
if "route" not in changes:
    aws.ec2.Route("out", route_table_id=network_output("table"), destination_cidr_block="0.0.0.0/0",
        transit_gateway_id=attachment.transit_gateway_id)
"""
CLUSTER = """
subnets = network_output("subnets")
role = "arn:aws:iam::111122223333:role/made-elsewhere"
cluster = aws.eks.Cluster(pulumi.get_project(), role_arn=role, vpc_config={"subnet_ids": subnets})
settings = {"vpc_security_group_ids": [network_output("group")]}
if pulumi.get_project() == "lab":
    subnets = [subnets[0]]
    settings |= {"instance_type": "p5.48xlarge", "capacity_reservation_specification": {
        "capacity_reservation_target": {"capacity_reservation_id": network_output("reservation")}}}
template = aws.ec2.LaunchTemplate("workers", **settings)
aws.eks.NodeGroup("workers", cluster_name=cluster.name, node_role_arn=role, subnet_ids=subnets,
    ami_type="AL2023_x86_64_NVIDIA" if pulumi.get_project() == "lab" else None,
    launch_template={"id": template.id, "version": template.latest_version.apply(str)},
    scaling_config={"desired_size": 1, "min_size": 1, "max_size": 2 + ("harmless" in changes)})
"""
PROGRAMS = {"network": NETWORK, "transit": TRANSIT, "shop": CLUSTER, "lab": CLUSTER}
BREAKS = [
    ("transit", "route", "node-egress", "shop/prod"),
    ("network", "association", "node-egress", "shop/prod"),
    ("network", "dns", "node-dns", "lab/prod"),
    ("network", "acl", "node-network-acl", "shop/prod"),
    ("network", "group", "node-security-groups", "shop/prod"),
    ("network", "reservation", "change-delete-in-use", "lab/prod"),
    ("network", "subnet", "change-delete-in-use", "shop/prod"),
]


def blocks(done):
    return {rule for rule, level in reported(done) if level == "mandatory"}


def test_each_break_is_blocked_at_its_source_and_nothing_else_is(pulumi):
    projects = {name: pulumi.program(name, COMMON + source) for name, source in PROGRAMS.items()}
    exports = []
    for name, project in projects.items():
        pulumi.must(project, "stack", "init", "prod")
        for stack in ("dev", "prod"):
            pulumi.must(project, "up", "--yes", "--skip-preview", "--stack", stack)
            exports.append(str(pulumi.folder / f"{name}-{stack}.json"))
            pulumi.must(project, "stack", "export", "--stack", stack, "--file", exports[-1])
    entries = json.loads(CliRunner().invoke(main, ["check", *exports, "--format", "external-resources"]).stdout)
    assert list(entries["external-resources"]["stacks"]) == ["lab/*", "network/*", "shop/*", "transit/*"]
    pack = configured(pulumi.folder, entries)

    def preview(name, change, stack="prod"):
        return pulumi.run(projects[name], "preview", "--stack", stack, *pack, CHANGE=change)

    for name in projects:
        done = preview(name, "harmless", "dev")
        assert (done.returncode, reported(done)) == (0, []), done.stdout
    for name, change, rule, victim in BREAKS:
        done = preview(name, change)
        assert (blocks(done), victim in done.stdout, "/dev" in done.stdout) == ({rule}, True, False), done.stdout

    # The transit team goes ahead without the pack. The cluster team's next change is not held up for that.
    pulumi.must(projects["transit"], "up", "--yes", "--skip-preview", "--stack", "prod", CHANGE="route")
    done = pulumi.run(projects["shop"], "up", "--yes", "--stack", "prod", *pack, CHANGE="harmless")
    assert (done.returncode, set(reported(done))) == (0, {("node-egress", "advisory")}), done.stdout
    assert "its cause lies in stack network/prod" in done.stdout

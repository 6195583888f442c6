"""Input that is built to exhaust time or memory. It runs in a process whose memory and time are capped."""

import base64
import gzip
import resource
import subprocess
import sys

import pytest

from policies.inputs import MAX_BYTES
from policies.testing.shop import Shop, mime
from tools.offline import ROOT

NODE_CONFIG = "apiVersion: node.eks.aws/v1alpha1\n"
LAUGHS = "a0: &a0 [x, x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(60))
MERGES = "a0: &a0 {k: v}\n" + "".join(f"a{n + 1}: &a{n + 1} {{<<: [*a{n}, *a{n}]}}\n" for n in range(60))
LONG = 900_000
USER_DATA = {
    "gzip bomb": lambda: "#" * (200 << 20),
    "aliases": lambda: NODE_CONFIG + LAUGHS,
    "merge keys": lambda: "#cloud-config\n" + MERGES,
    "recursive alias": lambda: NODE_CONFIG + "spec: &a {cluster: *a}",
    "deep YAML": lambda: NODE_CONFIG + "spec: " + "[" * LONG,
    "deep TOML": lambda: "[settings.a]\nb = " + "[" * LONG,
    "long TOML key": lambda: "[settings" + ".a" * (LONG // 2) + "]",
    "deep MIME": lambda: "".join(f'Content-Type: multipart/mixed; boundary="b{n}"\n\n--b{n}\n' for n in range(5000)),
    "deep message": lambda: mime(("message/rfc822", "Content-Type: message/rfc822\n\n" * 5000)),
    "many parts": lambda: mime(*[("application/node.eks.aws", "a: b")] * 15_000),
    "long header": lambda: "MIME-Version: 1.0\nContent-Type: multipart/mixed" + '; a="' * (LONG // 5),
    "open quotes": lambda: "#!/bin/sh\n" + "/etc/eks/bootstrap.sh \\' '\n" * 30_000,
    "open heredocs": lambda: "#!/bin/sh\n" + "cat <<E\n" * (LONG // 8),
    "closed heredocs": lambda: "#!/bin/sh\n" + "cat >a.sh <<E\nA=$A\nE\n" * (LONG // 24),
    "spaces": lambda: "x\n" + " " * LONG + "x",
    "blank lines": lambda: "x" + "\n" * LONG + "x",
    "one word": lambda: "#!/bin/sh\n/etc/eks/bootstrap.sh <<" + "a" * LONG,
    "substitutions": lambda: "#!/bin/sh\n/etc/eks/bootstrap.sh " + "$(" * 9000,
}


def capped(*arguments):
    def cap():
        resource.setrlimit(resource.RLIMIT_AS, (600 << 20,) * 2)
        resource.setrlimit(resource.RLIMIT_CPU, (20, 20))

    command = [sys.executable, "-m", "policies", "check", *arguments]
    return subprocess.run(command, cwd=ROOT, capture_output=True, text=True, preexec_fn=cap, check=False)


def assert_other_faults_are_found(shop, tmp_path):
    shop.subnet("odd", "10.0.20.0/29")
    (tmp_path / "stack.json").write_text(shop.export())
    done = capped(tmp_path / "stack.json")
    assert (done.returncode, done.stderr) == (1, "")
    assert "cidr-valid" in done.stdout
    assert "internal-error" not in done.stdout


@pytest.mark.parametrize("name", USER_DATA)
def test_user_data(name, tmp_path):
    shop = Shop()
    shop.nodes(userData=base64.b64encode(gzip.compress(USER_DATA[name]().encode())).decode())
    assert_other_faults_are_found(shop, tmp_path)


def test_cloudformation_and_aws_auth(tmp_path):
    shop = Shop()
    shop.cluster.set(accessConfig=None)
    shop.nodes()
    shop.add("cloudformation.Stack", "laughs", templateBody=f"Type: AWS::AutoScaling::AutoScalingGroup\n{LAUGHS}")
    shop.add(
        "kubernetes:core/v1:ConfigMap",
        "auth",
        metadata={"name": "aws-auth", "namespace": "kube-system"},
        data={"mapRoles": LAUGHS},
    )
    assert_other_faults_are_found(shop, tmp_path)


def test_long_chains(tmp_path):
    shop = Shop()
    pods = shop.add("ec2.VpcIpv4CidrBlockAssociation", "pods", vpcId=shop.vpc.id, cidrBlock="100.64.0.0/16")
    previous, gateway = pods, shop.nat
    for number in range(1500):
        table = shop.table(f"hop-{number}")
        previous = shop.subnet(f"hop-{number}", f"100.64.{number // 16}.{number % 16 * 16}/28", table).after(previous)
        shop.route(f"hop-{number}", table, natGatewayId=gateway.id)
        gateway = shop.add("ec2.NatGateway", f"hop-{number}", subnetId=previous.id, connectivityType="private")
    assert_other_faults_are_found(shop, tmp_path)


def test_a_file_past_the_limit_is_refused_unread(tmp_path):
    with (tmp_path / "huge.json").open("wb") as file:
        file.truncate(MAX_BYTES + 1)
    for name in (tmp_path / "huge.json", "/dev/zero"):
        done = capped(name)
        assert (done.returncode, "larger than the limit of 256 MiB" in done.stderr) == (2, True)

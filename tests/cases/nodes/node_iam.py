import json

from policies.testing.shop import NODE_POLICIES, SHAPES, trusting

from ..case import PASS, WARN, cases_of
from ..parts import dual_stack, egress_only, release
from .identity_parts import addon, attach, auto_mode, irsa_role, karpenter_class, node_role, oidc_provider

case = cases_of("node-iam")


@case(WARN, shape=SHAPES)
def wrong_trust(s, shape):
    s.role.set(assumeRolePolicy=trusting("eks.amazonaws.com"))
    s.nodes(shape)


@case(WARN, number=[0, 1])
def missing_policy(s, number):
    s.remove(s.policies[number])
    s.managed()
    s.managed("second")


@case(WARN)
def no_profile(s):
    s.nodes(iamInstanceProfile=None)


@case(PASS, first=WARN)
def no_cni_policy_anywhere(s):
    s.remove(s.policies[2])
    s.managed()


def cni_addon(s, role_arn="arn:aws:iam::1:role/cni"):
    oidc_provider(s)
    return addon(s, "vpc-cni", serviceAccountRoleArn=role_arn)


def allow_ipv6(s, role):
    document = json.dumps({"Statement": [{"Effect": "Allow", "Action": "ec2:AssignIpv6Addresses"}]})
    s.add("iam.RolePolicy", "ipv6", role=role.id, policy=document)


@case(WARN)
def cni_role_comes_after_the_nodes(s):
    """https://github.com/terraform-aws-modules/terraform-aws-eks/issues/1910"""
    s.remove(s.policies[2])
    cni_addon(s).after(s.managed())


@case(PASS, why=["role", "cilium", "unbound", "broad"])
def cni_policy_not_needed(s, why):
    s.remove(s.policies[2])
    s.managed()
    {
        "role": cni_addon,
        "cilium": lambda s: release(s, "cilium"),
        "unbound": lambda s: attach(s, irsa_role(s, "kube-system:aws-node"), "AmazonEKS_CNI_Policy"),
        "broad": lambda s: attach(s, s.role, "AmazonEC2FullAccess"),
    }[why](s)


@case(PASS, first=WARN, beside=["oidc", "calico"])
def cni_policy_still_needed(s, beside):
    s.remove(s.policies[2])
    s.managed()
    oidc_provider(s) if beside == "oidc" else release(s, "tigera-operator", installation={"cni": {"type": "AmazonVPC"}})


@case(WARN)
def own_role_of_the_cni_lacks_the_policy(s):
    s.managed()
    addon(s, "vpc-cni", serviceAccountRoleArn=irsa_role(s, "kube-system:aws-node")["arn"])


def ipv6_with_the_usual_policies(s):
    dual_stack(s)
    s.cluster.set(kubernetesNetworkConfig={"ipFamily": "ipv6"})
    s.route("ipv6", s.private_table, "::/0", egressOnlyGatewayId=egress_only(s).id)
    s.managed()


@case(WARN)
def ipv6_without_its_action(s):
    """https://github.com/pulumi/pulumi-eks/pull/1519"""
    ipv6_with_the_usual_policies(s)


@case(PASS, holder=["nodes", "cni", "cilium"])
def ipv6_action_allowed(s, holder):
    ipv6_with_the_usual_policies(s)
    if holder == "cni":
        allow_ipv6(s, role := irsa_role(s, "kube-system:aws-node"))
        addon(s, "vpc-cni", serviceAccountRoleArn=role["arn"])
    else:
        allow_ipv6(s, s.role) if holder == "nodes" else release(s, "cilium")


@case(WARN, key=["role", "instanceProfile"])
def karpenter_role_lacks_a_policy(s, key):
    s.remove(s.policies[1])
    karpenter_class(s, **{key: (s.role if key == "role" else s.profile)["name"]})


@case(PASS, how=["managed", "exclusive", "attachment", "inline", "custom"])
def other_spellings(s, how):
    s.remove(*s.policies)
    s.managed()
    arns = [f"arn:aws:iam::aws:policy/{name}" for name in NODE_POLICIES]
    document = json.dumps({"Statement": {"Effect": "Allow", "Action": ["ec2:*", "eks:Describe*", "ecr:BatchGet*"]}})
    if how == "managed":
        s.role.set(managedPolicyArns=arns)
    elif how == "exclusive":
        s.add("iam.RolePolicyAttachmentsExclusive", "all", roleName=s.role["name"], policyArns=arns)
    elif how == "inline":
        s.add("iam.RolePolicy", "own", role=s.role.id, policy=document)
    else:
        for number, arn in enumerate(
            arns if how == "attachment" else [s.add("iam.Policy", "own", policy=document)["arn"]]
        ):
            s.add("iam.PolicyAttachment", f"policy-{number}", roles=[s.role["name"]], policyArn=arn)


@case(PASS)
def auto_mode_minimal(s):
    auto_mode(s)


@case(WARN)
def auto_mode_role_cannot_pull(s):
    auto_mode(s, role=node_role(s, "auto", ["AmazonEKSWorkerNodeMinimalPolicy"]))

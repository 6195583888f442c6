import json

from policies.testing.shop import NODE_POLICIES, SHAPES, trusting

from ..case import PASS, WARN, cases_of
from ..parts import ipv6_cluster, release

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


def cni_addon(s):
    return s.add(
        "eks.Addon",
        "cni",
        clusterName=s.cluster["name"],
        addonName="vpc-cni",
        serviceAccountRoleArn="arn:aws:iam::1:role/cni",
    )


@case(WARN)
def cni_role_comes_after_the_nodes(s):
    s.remove(s.policies[2])
    cni_addon(s).after(s.managed())


@case(PASS, why=["role", "ipv6", "cilium"])
def cni_policy_not_needed(s, why):
    s.remove(s.policies[2])
    s.managed()
    {"role": cni_addon, "ipv6": ipv6_cluster, "cilium": lambda s: release(s, "cilium")}[why](s)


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
    s.policies[0].set(policyArn="arn:aws:iam::aws:policy/AmazonEKSWorkerNodeMinimalPolicy")
    s.cluster.set(computeConfig={"enabled": True, "nodeRoleArn": s.role["arn"]})

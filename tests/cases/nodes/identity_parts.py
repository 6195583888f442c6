"""Roles, add-ons and node classes for the cases about identity."""

import json

from policies.testing.shop import NODE_POLICIES, trusting

ISSUER = "oidc.eks.us-west-2.amazonaws.com/id/0123"
AUTO_MODE_NODE_POLICIES = ("AmazonEKSWorkerNodeMinimalPolicy", "AmazonEC2ContainerRegistryPullOnly")
WITH_TAGS = ["sts:AssumeRole", "sts:TagSession"]


def trust(principal, action=WITH_TAGS, **statement):
    return json.dumps({"Statement": [{"Effect": "Allow", "Action": action, "Principal": principal} | statement]})


def attach(s, role, *names):
    for name in names:
        logical_name = f"{role.logical_name}-{name}"
        s.add("iam.RolePolicyAttachment", logical_name, role=role["name"], policyArn=f"arn:aws:iam::aws:policy/{name}")
    return role


def node_role(s, name, policies=NODE_POLICIES):
    return attach(s, s.add("iam.Role", name, assumeRolePolicy=trusting("ec2.amazonaws.com")), *policies)


def oidc_provider(s):
    return s.add("iam.OpenIdConnectProvider", "issuer", url=f"https://{ISSUER}")


def irsa_role(s, account, operator="StringEquals", key=f"{ISSUER}:sub"):
    oidc_provider(s)
    document = trust(
        {"Federated": f"arn:aws:iam::111122223333:oidc-provider/{ISSUER}"},
        "sts:AssumeRoleWithWebIdentity",
        Condition={operator: {key: f"system:serviceaccount:{account}"}},
    )
    return s.add("iam.Role", "pods", assumeRolePolicy=document)


def addon(s, name, configuration=None, **inputs):
    defaults = {"clusterName": s.cluster["name"], "addonName": name, "resolveConflictsOnCreate": "OVERWRITE"}
    values = json.dumps(configuration) if isinstance(configuration, dict) else configuration
    return s.add("eks.Addon", name, configurationValues=values, **defaults | inputs)


def access_policy(s, entry, name):
    return s.add(
        "eks.AccessPolicyAssociation",
        entry.logical_name,
        clusterName=s.cluster["name"],
        principalArn=entry["principalArn"],
        policyArn=f"arn:aws:eks::aws:cluster-access-policy/{name}",
        accessScope={"type": "cluster"},
    )


def auto_mode(s, role=None):
    """Turns Auto Mode on, with its built-in pools, and gives their role."""
    role = role or node_role(s, "auto", AUTO_MODE_NODE_POLICIES)
    compute = {"enabled": True, "nodePools": ["general-purpose"], "nodeRoleArn": role["arn"]}
    s.cluster.set(computeConfig=compute, bootstrapSelfManagedAddons=False)
    return role


def karpenter_class(s, version="v1", **spec):
    return s.add(f"kubernetes:karpenter.k8s.aws/{version}:EC2NodeClass", "default", spec=spec)


def auto_node_class(s, **spec):
    return s.add("kubernetes:eks.amazonaws.com/v1:NodeClass", "custom", spec=spec)


def through_provider(s, resource):
    """Gives a Kubernetes resource a provider whose kubeconfig comes from the cluster."""
    provider = s.add("pulumi:providers:kubernetes", "shop", kubeconfig=s.cluster["endpoint"])
    resource.state["provider"] = f"{s.urn(provider)}::"
    return resource

import json

from tools.program import computed, encoded
from tools.shop import NODE_POLICIES, SELF_MANAGED, SHAPES, mime, trusting

from .case import BLOCK, PASS, WARN, cases_of
from .parts import component, dual_stack, fargate, ipv6_cluster, other_vpc, private_cluster, release, vpc_config

case = cases_of("cluster-subnets")


@case(BLOCK, count=[1, 2])
def one_zone(s, count):
    vpc_config(s, subnetIds=[s.private[0].id, s.public[0].id][:count])


@case(
    BLOCK,
    first=WARN,
    zone=[{"availabilityZone": None, "availabilityZoneId": "use1-az3"}, {"availabilityZone": "us-west-2-lax-1a"}],
)
def barred_zone(s, zone):
    vpc_config(s, subnetIds=[subnet.id for subnet in (*s.private, s.subnet("third", "10.0.20.0/24", **zone))])


@case(BLOCK, first=WARN)
def two_vpcs(s):
    vpc_config(s, subnetIds=[s.private[1].id, s.subnet("foreign", "10.1.0.0/24", vpcId=other_vpc(s).id).id])


@case(PASS, why=["outpost", "name", "outside", "unused"])
def served(s, why):
    s.subnet("unused", "10.0.20.0/24", availabilityZone=None, availabilityZoneId="use1-az3")
    if why == "outpost":
        s.cluster.set(outpostConfig={"outpostArns": ["arn"]}, vpcConfig={"subnetIds": [s.private[0].id]})
    elif why == "name":
        s.private[0].set(availabilityZone="us-east-1e")
    elif why == "outside":
        vpc_config(s, subnetIds=[s.subnet("mine", "10.0.21.0/24", vpcId="vpc-0f").id, "subnet-0f"])


case = cases_of("cluster-access-entries")


def associate(s):
    return s.add(
        "eks.AccessPolicyAssociation", "admin", clusterName=s.cluster["name"], principalArn=s.entry["principalArn"]
    )


@case(BLOCK)
def config_map_mode(s):
    s.cluster.set(accessConfig={"authenticationMode": "CONFIG_MAP"})


@case(WARN, first=BLOCK)
def unset_mode(s):
    s.cluster.set(accessConfig=None)


@case(BLOCK)
def auto_mode(s):
    s.remove(s.entry)
    s.cluster.set(accessConfig={"authenticationMode": "CONFIG_MAP"}, computeConfig={"enabled": True})


@case(BLOCK)
def two_entries(s):
    s.add("eks.AccessEntry", "twin", **s.entry.inputs)


@case(BLOCK, extra=[{"userName": "node"}, {"kubernetesGroups": ["nodes"]}])
def node_entry_with_an_identity(s, extra):
    s.entry.set(**extra)


@case(BLOCK)
def node_entry_with_a_policy(s):
    associate(s)


@case(PASS)
def standard_entry_and_a_second_cluster(s):
    green = s.add(
        "eks.Cluster", "green", **s.cluster.inputs | {"accessConfig": {"authenticationMode": "API_AND_CONFIG_MAP"}}
    )
    s.entry.set(principalArn="arn:aws:iam::111122223333:role/admin", type=None, kubernetesGroups=["admins"])
    s.add("eks.AccessEntry", "green", **s.entry.inputs | {"clusterName": green["name"]})
    associate(s)


case = cases_of("node-subnets")


@case(BLOCK, shape=SHAPES[:4])
def empty_list(s, shape):
    s.nodes(shape).set(**{"subnetIds" if shape == "managed" else "vpcZoneIdentifiers": []})


def foreign_subnet(s):
    vpc = other_vpc(s)
    table = s.table("foreign", vpcId=vpc.id, routes=[{"cidrBlock": "0.0.0.0/0", "transitGatewayId": "tgw-01"}])
    return s.subnet("foreign", "10.1.0.0/24", table, vpcId=vpc.id)


@case(BLOCK)
def managed_in_another_vpc(s):
    s.managed(subnetIds=[foreign_subnet(s).id])


@case(WARN, shape=SELF_MANAGED)
def self_managed_in_another_vpc(s, shape):
    s.nodes(shape, subnets=[foreign_subnet(s)])


@case(BLOCK, place=[{"outpostArn": "arn:aws:outposts:a"}, {"availabilityZone": "us-west-2-wl1-las-wlz-1"}])
def managed_outside_the_region(s, place):
    s.managed(subnetIds=[s.subnet("edge", "10.0.20.0/24", s.private_table, **place).id])


@case(PASS)
def unlisted_local_zone(s):
    s.managed(subnetIds=[s.subnet("local", "10.0.20.0/24", s.private_table, availabilityZone="us-west-2-lax-1a").id])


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


case = cases_of("node-authorization")


def aws_auth(s, arn, groups="[system:bootstrappers, system:nodes]", mode="CONFIG_MAP"):
    s.remove(s.entry)
    s.cluster.set(accessConfig={"authenticationMode": mode})
    metadata = {"name": "aws-auth", "namespace": "kube-system"}
    s.add(
        "kubernetes:core/v1:ConfigMap",
        "aws-auth",
        metadata=metadata,
        data={"mapRoles": f"- rolearn: {arn}\n  groups: {groups}"},
    )


@case(WARN, shape=SELF_MANAGED)
def api_mode_ignores_the_map(s, shape):
    aws_auth(s, s.role["arn"], mode="API")
    s.nodes(shape)


@case(WARN, has_pool=[True, False])
def standard_entry(s, has_pool):
    s.entry.set(type=None, kubernetesGroups=["nodes"])
    if has_pool:
        s.nodes()


@case(WARN, first=PASS, fault=["path", "profile", "groups"])
def wrong_row(s, fault):
    s.role.set(path="/platform/eks/" if fault == "path" else None)
    aws_auth(s, (s.profile if fault == "profile" else s.role)["arn"], *["[system:nodes]"] * (fault == "groups"))
    s.nodes()


@case(WARN)
def only_another_role(s):
    aws_auth(s, s.add("iam.Role", "admin")["arn"])
    s.nodes()


@case(PASS, how=["row", "elsewhere", "shared", "spelt"])
def admitted(s, how):
    s.nodes()
    if how == "row":
        aws_auth(s, s.role["arn"])
    elif how == "spelt":
        s.entry.set(principalArn=f"arn:aws:iam::111122223333:role/{s.role['name']}")
    else:
        s.remove(s.entry)
        s.managed("managed") if how == "shared" else s.cluster.set(accessConfig=None)


@case(PASS)
def eks_makes_the_entries(s):
    s.remove(s.entry)
    s.managed()
    fargate(s, s.private)


case = cases_of("node-launch-template")


@case(BLOCK, setting=["profile", "subnet", "shutdown", "hibernation", "groups"])
def kept_by_eks(s, setting):
    settings = {
        "profile": {"iamInstanceProfile": {"arn": s.profile["arn"]}},
        "subnet": {"networkInterfaces": [{"subnetId": s.private[0].id}]},
        "shutdown": {"instanceInitiatedShutdownBehavior": "stop"},
        "hibernation": {"hibernationOptions": {"configured": True}},
        "groups": {
            "vpcSecurityGroupIds": [s.cluster_group],
            "networkInterfaces": [{"securityGroups": [s.cluster_group]}],
        },
    }
    s.managed(template=settings[setting])


@case(
    BLOCK,
    extra=[
        {"diskSize": 80},
        {"remoteAccess": {"ec2SshKey": "key"}},
        {"instanceTypes": ["m6i.large"]},
        {"version": "1.31"},
        {"releaseVersion": "1"},
        {"amiType": "AL2_x86_64"},
    ],
)
def on_the_group_too(s, extra):
    s.nodes("managed").set(**extra)


@case(WARN)
def spot_market(s):
    s.managed(template={"instanceMarketOptions": {"marketType": "spot"}})


@case(PASS)
def unset_in_effect(s):
    group = s.nodes("managed", hibernationOptions={"configured": False}, networkInterfaces=[{"securityGroups": []}])
    group.set(amiType="CUSTOM", instanceTypes=[]).recorded = {
        "diskSize": 20,
        "version": "1.31",
        "releaseVersion": "ami-0abc",
    }
    s.managed("plain", diskSize=80)


@case(BLOCK)
def image_and_version_from_the_cluster(s):
    s.cluster.set(version=None)
    s.nodes("managed", imageId=computed("ami-0abc", s.cluster)).set(version=s.cluster["version"])


@case(PASS)
def pulumi_eks_computes_nothing(s):
    group = s.managed(template={"imageId": computed("", s.cluster)}, version=computed("1.31", s.cluster))
    component(s, group, s.settings, kind="ManagedNodeGroup")


@case(PASS, first=BLOCK)
def pinned_to_an_older_version(s):
    group = s.managed(template={"instanceInitiatedShutdownBehavior": "stop"})
    group.inputs["launchTemplate"]["version"] = "1"
    s.settings.recorded["latestVersion"] = 2


case = cases_of("node-ami")


@case(
    BLOCK,
    pair=[
        (None, ["t4g.large"]),
        ("AL2023_x86_64_STANDARD", ["m6i.large", "im4gn.large"]),
        ("BOTTLEROCKET_ARM_64", ["g4dn.xlarge"]),
        ("AL2023_ARM_64_STANDARD", None),
    ],
)
def other_architecture(s, pair):
    s.managed(amiType=pair[0], instanceTypes=pair[1])


@case(BLOCK)
def type_in_the_template(s):
    s.managed(template={"instanceType": "a1.large"})


@case(BLOCK)
def al2_on_its_own_version(s):
    s.managed(amiType="AL2_x86_64", version="1.33")


@case(PASS, first=WARN)
def al2_on_a_version_that_eks_picks(s):
    s.cluster.set(version=None)
    s.managed(amiType="AL2_x86_64")


@case(WARN, first=BLOCK)
def al2_on_the_clusters_version(s):
    s.cluster.set(version="1.34")
    s.managed(amiType="AL2_x86_64")


@case(
    PASS,
    pair=[
        ("AL2023_ARM_64_STANDARD", ["c7gn.large", "g5g.xlarge", "x2gd.large", "p6e-gb200.36xlarge"]),
        ("AL2_x86_64_GPU", ["g5.xlarge", "gr6.4xlarge", "q9g.large"]),
    ],
)
def matching(s, pair):
    s.managed(amiType=pair[0], instanceTypes=pair[1])


@case(PASS)
def own_image(s):
    s.nodes("managed", instanceType="t4g.medium")


case = cases_of("node-labels")


@case(BLOCK, key=["node-role.kubernetes.io/app", "kubernetes.io/os", "eks.amazonaws.com/team", "a.k8s.io/b"])
def group_label(s, key):
    s.managed(labels={key: "true"})


@case(BLOCK, shape=SHAPES)
def kubelet_flag(s, shape):
    s.nodes(
        shape,
        user_data=s.bootstrap.rstrip() + " --kubelet-extra-args '--node-labels=a=b,node-role.kubernetes.io/worker='",
    )


@case(BLOCK, dialect=["yaml", "toml"])
def other_dialect(s, dialect):
    if dialect == "yaml":
        config = "apiVersion: node.eks.aws/v1alpha1\nspec:\n  kubelet:\n    flags: [--node-labels=kubernetes.io/role=a]"
        s.managed(template={"userData": encoded(mime(("application/node.eks.aws", config)))})
    else:
        toml = '[settings.kubernetes.node-labels]\n"kubernetes.io/role" = "a"'
        s.managed(template={"userData": encoded(toml)}, amiType="BOTTLEROCKET_x86_64")


@case(PASS)
def allowed(s):
    s.managed(
        "managed", labels={"node.kubernetes.io/lifecycle": "a", "acme.io/kubernetes.io": "b", "notkubernetes.io/a": "c"}
    )
    flags = "--node-labels=node.kubernetes.io/lifecycle=normal,eks.amazonaws.com/a=b,kubernetes.io/os=linux"
    taints = "--register-with-taints=node-role.kubernetes.io/a=b:NoSchedule"
    s.nodes(user_data=f"{s.bootstrap.rstrip()} --kubelet-extra-args '{flags} {taints}'")


case = cases_of("node-addon-order")


def addon(s, name):
    return s.add("eks.Addon", name, clusterName=s.cluster["name"], addonName=name)


@case(WARN, shape=SHAPES)
def nodes_wait_for_coredns(s, shape):
    s.nodes(shape).after(s.table("between").after(addon(s, "coredns")))


@case(WARN)
def cni_waits_for_nodes(s):
    s.cluster.set(bootstrapSelfManagedAddons=False)
    addon(s, "vpc-cni").after(s.managed())


@case(PASS, why=["race", "fargate", "others"])
def coredns_can_start(s, why):
    coredns, group = addon(s, "coredns"), s.managed()
    addon(s, "vpc-cni").after(group)
    if why != "race":
        group.after(coredns)
        fargate(s, s.private) if why == "fargate" else s.managed("system")


case = cases_of("node-perpetual-diff")


@case(WARN, version=["$Latest", "$Default"])
def named_version(s, version):
    s.managed(template={}).inputs["launchTemplate"]["version"] = version


@case(WARN)
def refresh_that_never_starts(s):
    s.nodes().set(instanceRefresh={"strategy": "Rolling"}).inputs["launchTemplate"]["version"] = "$Latest"


@case(WARN)
def tag_on_a_managed_group(s):
    s.add("autoscaling.Tag", "team", autoscalingGroupName=s.nodes()["name"], tag={"key": "team", "value": "a"})


@case(PASS)
def settled(s):
    s.nodes().inputs["launchTemplate"]["version"] = "$Latest"
    group = s.managed("managed", template={})
    group.inputs["launchTemplate"]["version"], group.state["ignoreChanges"] = "$Latest", ["launchTemplate"]
    s.add("autoscaling.Tag", "team", autoscalingGroupName="eks-managed-01", tag={"key": "team", "value": "a"})


case = cases_of("node-volume-key")
SERVICE_ROLE = "arn:aws:iam::111122223333:role/aws-service-role/autoscaling.amazonaws.com/AWSServiceRoleForAutoScaling"


def admitting(principal):
    return json.dumps({"Statement": [{"Effect": "Allow", "Principal": {"AWS": principal}, "Action": "kms:*"}]})


def encrypted(s, key, shape="template"):
    s.nodes(shape, blockDeviceMappings=[{"ebs": {"encrypted": "true", "kmsKeyId": key}}])


@case(WARN, shape=SHAPES[:3], policy=[None, admitting("arn:aws:iam::111122223333:root")])
def closed_key(s, shape, policy):
    encrypted(s, s.add("kms.Key", "volumes", policy=policy)["arn"], shape)


@case(PASS, how=["policy", "resource", "grant", "outside"])
def usable_key(s, how):
    key = s.add("kms.Key", "volumes", policy=admitting([SERVICE_ROLE]) if how == "policy" else None)
    encrypted(s, "alias/aws/ebs" if how == "outside" else key["arn"])
    if how == "resource":
        s.add("kms.KeyPolicy", "volumes", keyId=key.id, policy=admitting(SERVICE_ROLE))
    if how == "grant":
        s.add("kms.Grant", "volumes", keyId=key.id, granteePrincipal=SERVICE_ROLE)


case = cases_of("fargate-subnets")


@case(BLOCK)
def public_subnets(s):
    fargate(s, s.public)


@case(BLOCK, first=WARN)
def both_tiers(s):
    fargate(s, [s.public[0], s.private[0]])


@case(WARN, also={"ipv6-private-subnet-gateway": BLOCK})
def ipv6_route_alone(s):
    dual_stack(s)
    s.route("ipv6", s.private_table, "::/0", gatewayId=s.igw.id)
    fargate(s, s.private)


@case(PASS)
def one_subnet_with_endpoints(s):
    private_cluster(s)
    component(s, fargate(s, s.private[:1]))

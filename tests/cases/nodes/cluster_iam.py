import json

from policies.testing.shop import trusting

from ..case import BLOCK, PASS, WARN, cases_of
from ..parts import fargate
from .identity_parts import attach, auto_mode, trust

case = cases_of("cluster-iam")

EKS = {"Service": "eks.amazonaws.com"}
AUTO_MODE = [f"AmazonEKS{it}Policy" for it in ("Compute", "BlockStorage", "LoadBalancing", "Networking")]


def cluster_role(s, *policies, document=None):
    role = s.add("iam.Role", "cluster", assumeRolePolicy=document or trust(EKS))
    s.cluster.set(roleArn=role["arn"])
    return attach(s, role, *policies)


def execution_role(s, service, *policies):
    role = s.add("iam.Role", "fargate", assumeRolePolicy=trusting(service))
    fargate(s, s.private).set(podExecutionRoleArn=role["arn"], selectors=[{"namespace": "*"}])
    attach(s, role, *policies)


@case(
    BLOCK,
    document=[
        trusting("ec2.amazonaws.com"),
        trusting("eks-fargate-pods.amazonaws.com"),
        trust(EKS, "sts:TagSession"),
        trust(EKS, Effect="Deny"),
    ],
)
def wrong_cluster_trust(s, document):
    cluster_role(s, document=document)


@case(
    PASS,
    document=[
        trust({"Service": ["ec2.amazonaws.com", "eks.amazonaws.com"]}, "sts:*"),
        trust(EKS, Condition={"StringEquals": {"aws:SourceAccount": "111122223333"}}),
        trust("*"),
        "{not json",
    ],
)
def right_or_unreadable_trust(s, document):
    cluster_role(s, "AmazonEKSClusterPolicy", document=document)


@case(PASS)
def role_of_another_stack(s):
    s.cluster.set(roleArn="arn:aws:iam::111122223333:role/cluster")


@case(PASS)
def outpost(s):
    cluster_role(s, "AmazonEKSLocalOutpostClusterPolicy", document=trusting("ec2.amazonaws.com"))
    s.cluster.set(outpostConfig={"controlPlaneInstanceType": "m5.large", "outpostArns": ["arn:aws:outposts:::op"]})


@case(BLOCK)
def wrong_fargate_trust(s):
    execution_role(s, "eks.amazonaws.com")


@case(WARN)
def fargate_cannot_pull(s):
    execution_role(s, "eks-fargate-pods.amazonaws.com")


@case(PASS, policy=["AmazonEKSFargatePodExecutionRolePolicy", "AmazonEC2ContainerRegistryReadOnly"])
def fargate_can_pull(s, policy):
    execution_role(s, "eks-fargate-pods.amazonaws.com", policy)


@case(BLOCK, first=WARN)
def profile_in_place_of_the_role(s):
    s.managed(nodeRoleArn=s.profile["arn"])


@case(BLOCK)
def literal_profile_arn(s):
    s.managed(nodeRoleArn="arn:aws:iam::111122223333:instance-profile/nodes")


@case(WARN)
def no_cluster_policy(s):
    cluster_role(s, "AmazonEKSServicePolicy")


@case(PASS, how=["inline", "attached", "outside"])
def custom_policy_stands_in(s, how):
    role, document = cluster_role(s), json.dumps({"Statement": [{"Effect": "Allow", "Action": "ec2:Describe*"}]})
    auto_mode(s)
    if how == "inline":
        role.set(inlinePolicies=[{"name": "own", "policy": document}])
    else:
        arn = s.add("iam.Policy", "own", policy=document)["arn"] if how == "attached" else "arn:aws:iam::1:policy/own"
        s.add("iam.RolePolicyAttachment", "own", role=role["name"], policyArn=arn)


@case(WARN)
def windows_without_the_resource_controller(s):
    cluster_role(s, "AmazonEKSClusterPolicy")
    s.managed(amiType="WINDOWS_CORE_2022_x86_64")


@case(WARN, lacking=["tags", "policy"])
def auto_mode_role(s, lacking):
    auto_mode(s)
    document = trust(EKS, "sts:AssumeRole") if lacking == "tags" else None
    cluster_role(s, "AmazonEKSClusterPolicy", *AUTO_MODE[lacking == "policy" :], document=document)


@case(PASS)
def auto_mode_with_a_later_edition(s):
    auto_mode(s)
    cluster_role(s, "AmazonEKSClusterPolicy", *(it.replace("StoragePolicy", "StoragePolicyV2") for it in AUTO_MODE))


@case(WARN, policy=["AmazonEBSCSIDriverPolicy", "service-role/AmazonEKSVPCResourceController"])
def wrong_path(s, policy):
    attach(s, s.role, policy)


@case(PASS, first=WARN, policy=["AmazonEKSCNIPolicy", "AmazonEKSQuantumTeleportation"])
def unlisted_name(s, policy):
    s.role.set(managedPolicyArns=[f"arn:aws:iam::aws:policy/{policy}"])


@case(PASS)
def listed_or_unrelated_names(s):
    attach(s, s.role, "service-role/AmazonEFSCSIDriverPolicy", "AmazonEBSCSIDriverPolicyV2", "AmazonECSInventedPolicy")

from ..case import BLOCK, PASS, WARN, changes_of
from .parts import NOT_KNOWN_YET, delete_first, rename

case = changes_of("change-replacement")
OTHER_ROLE = "arn:aws:iam::111122223333:role/other"


@case(
    WARN,
    edit=[
        {"roleArn": OTHER_ROLE},
        {"roleArn": NOT_KNOWN_YET},
        {"name": "shop"},
        {"bootstrapSelfManagedAddons": False},
        {"kubernetesNetworkConfig": {"serviceIpv4Cidr": "172.21.0.0/16"}},
        {"accessConfig": {"authenticationMode": "API", "bootstrapClusterCreatorAdminPermissions": True}},
    ],
)
def cluster(s, edit):
    s.managed()
    yield
    s.cluster.set(**edit)


@case(WARN)
def cluster_with_a_fixed_name_takes_its_groups_along(s):
    s.cluster.set(name="shop")
    s.managed()
    yield
    s.cluster.set(roleArn=OTHER_ROLE)


@case(WARN)
def cluster_whose_role_is_replaced(s):
    role = s.add("iam.Role", "cluster")
    s.cluster.set(roleArn=role["arn"])
    yield
    rename(s, role)


@case(PASS)
def cluster_updated_in_place(s):
    yield
    s.cluster.set(encryptionConfig={"resources": ["secrets"]}, bootstrapSelfManagedAddons=True, tags={"a": "b"})


@case(WARN)
def cluster_renamed(s):
    yield
    rename(s, s.cluster)


@case(WARN)
def cluster_moved_into_a_component(s):
    yield
    s.cluster.under(s.add("acme:index:Platform", "platform"))


@case(PASS)
def cluster_renamed_with_an_alias(s):
    yield
    rename(s, s.cluster, alias=True)


@case(PASS)
def second_cluster_beside_the_first(s):
    yield
    s.add("eks.Cluster", "green", vpcConfig=s.cluster.inputs["vpcConfig"])


@case(WARN, also={"change-create-conflict": BLOCK})
def vpc(s):
    """The NAT gateway in it is replaced too, while the old one has the address."""
    s.remove(s.cluster, s.entry)
    yield
    s.vpc.set(cidrBlock="10.0.0.0/17")


@case(WARN)
def node_group_with_a_fixed_name(s):
    """https://github.com/aws/aws-cdk/issues/26931"""
    group = s.managed(nodeGroupName="workers", instanceTypes=["m6i.large"], diskSize=50)
    yield
    group.set(instanceTypes=["m7i.large"], diskSize=None)


@case(WARN)
def node_group_with_delete_before_replace(s):
    group = s.managed()
    yield
    delete_first(group.set(subnetIds=[s.private[0].id]))


@case(WARN)
def node_group_whose_role_is_deleted_first(s):
    s.role.set(name="nodes")
    s.managed()
    yield
    s.role.set(name="workers")


@case(PASS, naming=[{}, {"nodeGroupNamePrefix": "workers-"}])
def node_group_created_first(s, naming):
    group = s.managed(instanceTypes=["m6i.large"], **naming)
    yield
    group.set(instanceTypes=["m7i.large"])


@case(PASS)
def node_group_gives_up_its_fixed_name(s):
    group = s.managed(nodeGroupName="workers", instanceTypes=["m6i.large"])
    yield
    group.set(nodeGroupName=None, instanceTypes=["m7i.large"])

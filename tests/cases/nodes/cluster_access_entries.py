from policies.testing.program import Apply

from ..case import BLOCK, PASS, WARN, cases_of
from . import identity_parts
from .identity_parts import through_provider

case = cases_of("cluster-access-entries")


ADMIN = "arn:aws:iam::111122223333:role/admin"
CREATOR = "bootstrapClusterCreatorAdminPermissions"


def associate(s, entry=None, **inputs):
    return identity_parts.access_policy(s, entry or s.entry, "AmazonEKSClusterAdminPolicy").set(**inputs)


def admin_entry(s, **inputs):
    return s.add("eks.AccessEntry", "admin", **{"clusterName": s.cluster["name"], "principalArn": ADMIN} | inputs)


@case(BLOCK)
def config_map_mode(s):
    s.cluster.set(accessConfig={"authenticationMode": "CONFIG_MAP"})


@case(WARN, first=BLOCK)
def unset_mode(s):
    s.cluster.set(accessConfig=None)


@case(BLOCK)
def auto_mode(s):
    s.remove(s.entry)
    identity_parts.auto_mode(s)
    s.cluster.set(accessConfig={"authenticationMode": "CONFIG_MAP"})


@case(BLOCK)
def two_entries(s):
    """https://github.com/terraform-aws-modules/terraform-aws-eks/issues/2977"""
    s.add("eks.AccessEntry", "twin", **s.entry.inputs)


@case(PASS, first=BLOCK, extra=[{"userName": "node"}, {"kubernetesGroups": ["nodes"]}])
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


@case(PASS, first=WARN)
def second_principal_computed_from_the_first(s):
    other = Apply(lambda arn: arn.rpartition("/")[0] + "/admin", (s.entry["principalArn"],))
    admin_entry(s, principalArn=other)


@case(PASS, first=BLOCK, mode=["CONFIG_MAP", None])
def config_map_without_the_creator(s, mode):
    """https://github.com/terraform-aws-modules/terraform-aws-eks/issues/3206"""
    s.remove(s.entry)
    s.cluster.set(accessConfig={"authenticationMode": mode, CREATOR: False})


@case(PASS, first=WARN)
def config_map_with_the_creator_unset(s):
    s.remove(s.entry)
    s.cluster.set(accessConfig={"authenticationMode": "CONFIG_MAP"})


@case(PASS, first=WARN, flag=[False, None])
def nobody_can_create_objects(s, flag):
    """https://github.com/pulumi/pulumi-aws/issues/4096"""
    s.cluster.set(accessConfig={"authenticationMode": "API", CREATOR: flag})
    through_provider(s, s.add("kubernetes:core/v1:Namespace", "shop", metadata={"name": "shop"}))


@case(PASS, who=["creator", "entry"])
def somebody_can_create_objects(s, who):
    s.cluster.set(accessConfig={"authenticationMode": "API", CREATOR: who == "creator"})
    through_provider(s, s.add("kubernetes:core/v1:Namespace", "shop", metadata={"name": "shop"}))
    if who == "entry":
        associate(s, admin_entry(s))


@case(WARN, first=BLOCK, key=["nodePools", "nodeRoleArn"])
def pools_and_role_apart(s, key):
    """https://github.com/terraform-aws-modules/terraform-aws-eks/issues/3366"""
    identity_parts.auto_mode(s)
    del s.cluster.inputs["computeConfig"][key]


@case(PASS)
def neither_pools_nor_role(s):
    s.cluster.set(computeConfig={"enabled": True, "nodePools": []}, bootstrapSelfManagedAddons=False)


@case(PASS, first=BLOCK, flag=[None, True])
def auto_mode_with_default_addons(s, flag):
    """https://github.com/hashicorp/terraform-provider-aws/issues/40483"""
    identity_parts.auto_mode(s)
    s.cluster.set(bootstrapSelfManagedAddons=flag)


@case(PASS, first=BLOCK, by=["auto", "group"])
def eks_has_made_the_entry(s, by):
    """https://github.com/terraform-aws-modules/terraform-aws-eks/issues/3241
    https://github.com/aws/containers-roadmap/issues/2425
    """
    identity_parts.auto_mode(s, s.role) if by == "auto" else s.entry.after(s.managed())


@case(PASS)
def entry_before_the_group(s):
    s.managed().after(s.entry)


@case(
    PASS,
    first=BLOCK,
    inputs=[
        {"kubernetesGroups": ["viewers", "system:masters"]},
        {"userName": "eks:admin"},
        {"principalArn": "arn:aws:sts::111122223333:assumed-role/admin/session"},
        {"principalArn": "arn:aws:iam::1:role/aws-service-role/eks.amazonaws.com/AWSServiceRoleForAmazonEKS"},
        {"principalArn": "arn:aws:iam::111122223333:instance-profile/nodes"},
    ],
)
def refused_standard_entry(s, inputs):
    """https://github.com/terraform-aws-modules/terraform-aws-eks/issues/2915
    https://github.com/aws-samples/appmod-blueprints/pull/319
    https://github.com/hashicorp/terraform-provider-aws/issues/36447
    """
    admin_entry(s, **inputs)


@case(PASS, first=WARN)
def identity_center_role_without_its_path(s):
    """https://github.com/terraform-aws-modules/terraform-aws-eks/issues/2969"""
    admin_entry(s, principalArn="arn:aws:iam::111122223333:role/AWSReservedSSO_Admin_0123")


@case(PASS)
def accepted_standard_entry(s):
    arn = "arn:aws:iam::111122223333:role/aws-reserved/sso.amazonaws.com/AWSReservedSSO_Admin_0123"
    entry = admin_entry(s, principalArn=arn, userName="admin:{{SessionName}}", kubernetesGroups=["systems"])
    associate(s, entry, accessScope={"type": "namespace", "namespaces": ["shop"]})


@case(BLOCK, inputs=[{"policyArn": "arn:aws:iam::aws:policy/ReadOnlyAccess"}, {"accessScope": {"type": "namespace"}}])
def refused_association(s, inputs):
    associate(s, admin_entry(s), **inputs)


@case(PASS, first=WARN)
def association_races_its_entry(s):
    """https://github.com/terraform-aws-modules/terraform-aws-eks/issues/3024"""
    associate(s, admin_entry(s), principalArn=ADMIN)


@case(PASS)
def association_is_a_child_of_its_entry(s):
    associate(s, entry := admin_entry(s), principalArn=ADMIN).under(entry)

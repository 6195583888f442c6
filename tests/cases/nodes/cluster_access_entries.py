from ..case import BLOCK, PASS, WARN, cases_of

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

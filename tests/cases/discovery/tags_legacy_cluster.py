from ..case import PASS, WARN, cases_of

case = cases_of("tags-legacy-cluster", {"tags-legacy-cluster": "advisory"})


@case(WARN)
def untagged(s):
    pass


@case(PASS)
def tagged_network(s):
    for part in (s.vpc, *s.private):
        s.add("ec2.Tag", part.logical_name, resourceId=part.id, key=s.cluster_tag, value="shared")

from ..case import BLOCK, PASS, WARN, cases_of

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

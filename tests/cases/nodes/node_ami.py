from ..case import BLOCK, PASS, WARN, cases_of
from ..parts import AL2, AL2023
from .launch_parts import node_class

case = cases_of("node-ami")


@case(
    BLOCK,
    pair=[
        (None, ["t4g.large"]),
        (None, ["c9g.large"]),
        ("AL2023_ARM_64_NVIDIA", ["g4dn.xlarge"]),
        ("AL2023_x86_64_STANDARD", ["m6i.large", "im4gn.large"]),
        ("BOTTLEROCKET_ARM_64", ["m6a.xlarge"]),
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
    """https://github.com/eksctl-io/eksctl/issues/8421"""
    s.cluster.set(version="1.33")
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
        ("AL2023_ARM_64_NVIDIA", ["c7gn.large", "g5g.xlarge", "x2gd.large", "p6e-gb200.36xlarge"]),
        ("AL2_x86_64_GPU", ["g5.xlarge", "gr6.4xlarge", "q9g.large"]),
    ],
)
def matching(s, pair):
    s.managed(amiType=pair[0], instanceTypes=pair[1])


@case(PASS)
def own_image(s):
    s.nodes("managed", instanceType="t4g.medium")


@case(BLOCK, shape=["managed", "template", "instance"])
def parameter_for_another_architecture(s, shape):
    s.nodes(shape, instanceType="m7g.large", **{"ami" if shape == "instance" else "imageId": AL2})


@case(WARN)
def parameter_for_some_of_the_types(s):
    s.nodes("managed", instanceType=None, imageId=AL2).set(instanceTypes=["m6i.large", "m7g.large"])


@case(BLOCK)
def parameter_that_was_never_published(s):
    s.cluster.set(version="1.33")
    s.nodes(imageId=AL2.replace("1.31", "1.33"))


@case(PASS)
def parameters_for_arm(s):
    s.nodes(instanceType="m7g.large", imageId=AL2.replace("linux-2", "linux-2-arm64"))
    s.nodes(name="new", instanceType="m7g.large", imageId=AL2023.replace("x86_64", "arm64"), user_data=s.node_config)


@case(WARN, spec=[{"amiSelectorTerms": [{"alias": "al2@latest"}]}, {"amiFamily": "AL2"}])
def karpenter_on_al2(s, spec):
    s.cluster.set(version="1.33")
    node_class(s, **spec)


@case(PASS, pair=[("1.32", {"alias": "al2@latest"}), ("1.33", {"alias": "al2023@latest"}), ("1.33", {"id": "ami-0a"})])
def karpenter_with_an_image(s, pair):
    s.cluster.set(version=pair[0])
    node_class(s, amiFamily="AL2" if "id" in pair[1] else None, amiSelectorTerms=[pair[1]])

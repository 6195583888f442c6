from policies.testing.program import computed

from ..case import BLOCK, PASS, WARN, cases_of
from ..parts import component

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
    ],
)
def on_the_group_too(s, extra):
    """https://github.com/pulumi/pulumi-eks/issues/1228"""
    s.nodes("managed").set(**extra)


@case(PASS, first=BLOCK, extra=[{"instanceTypes": ["m6i.large"]}, {"version": "1.31"}, {"releaseVersion": "ami-0abc"}])
def refused_at_creation_and_copied_by_an_import(s, extra):
    """https://github.com/terraform-aws-modules/terraform-aws-eks/issues/1386"""
    s.nodes("managed").set(amiType="CUSTOM", **extra)


@case(WARN, first=BLOCK)
def ami_type_beside_an_image(s):
    s.nodes("managed").set(amiType="AL2_x86_64")


@case(WARN)
def spot_market(s):
    """https://github.com/hashicorp/terraform-provider-aws/issues/15118"""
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


@case(PASS, first=BLOCK)
def image_and_version_from_the_cluster(s):
    """https://github.com/pulumi/pulumi-eks/issues/1283"""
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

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

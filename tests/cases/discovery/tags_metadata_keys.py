from ..case import BLOCK, PASS, WARN, cases_of
from .parts import tag

case = cases_of("tags-metadata-keys")


SERVED = {"metadataOptions": {"instanceMetadataTags": "enabled"}}


@case(BLOCK, shape=["template", "mixed", "instance"])
def cluster_tag(s, shape):
    """https://github.com/terraform-aws-modules/terraform-aws-eks/issues/1785"""
    s.nodes(shape, **SERVED)


@case(BLOCK)
def managed_with_a_bad_key(s):
    s.managed(template=SERVED | {"tagSpecifications": [{"resourceType": "instance", "tags": {"Cost Centre": "7"}}]})


@case(WARN)
def managed(s):
    s.managed(template=SERVED)


@case(PASS)
def keys_that_stay_behind(s):
    template = s.add("ec2.LaunchTemplate", "web", tags={"a/b": "c"}, **SERVED)
    tags = [tag("a/b", propagate=False), tag("team:name")]
    s.add(
        "autoscaling.Group", "web", launchTemplate={"id": template.id}, vpcZoneIdentifiers=[s.private[0].id], tags=tags
    )

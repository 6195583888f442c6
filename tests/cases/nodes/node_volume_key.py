import json

from policies.testing.shop import SHAPES

from ..case import PASS, WARN, cases_of

case = cases_of("node-volume-key")


SERVICE_ROLE = "arn:aws:iam::111122223333:role/aws-service-role/autoscaling.amazonaws.com/AWSServiceRoleForAutoScaling"


def admitting(principal):
    return json.dumps({"Statement": [{"Effect": "Allow", "Principal": {"AWS": principal}, "Action": "kms:*"}]})


def encrypted(s, key, shape="template"):
    s.nodes(shape, blockDeviceMappings=[{"ebs": {"encrypted": "true", "kmsKeyId": key}}])


@case(WARN, shape=SHAPES[:3], policy=[None, admitting("arn:aws:iam::111122223333:root")])
def closed_key(s, shape, policy):
    encrypted(s, s.add("kms.Key", "volumes", policy=policy)["arn"], shape)


@case(PASS, how=["policy", "resource", "grant", "outside"])
def usable_key(s, how):
    key = s.add("kms.Key", "volumes", policy=admitting([SERVICE_ROLE]) if how == "policy" else None)
    encrypted(s, "alias/aws/ebs" if how == "outside" else key["arn"])
    if how == "resource":
        s.add("kms.KeyPolicy", "volumes", keyId=key.id, policy=admitting(SERVICE_ROLE))
    if how == "grant":
        s.add("kms.Grant", "volumes", keyId=key.id, granteePrincipal=SERVICE_ROLE)

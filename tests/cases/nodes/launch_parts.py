"""What the cases on images and volumes share."""


def node_class(s, **spec):
    selectors = {"subnetSelectorTerms": [{"id": "subnet-0f"}], "securityGroupSelectorTerms": [{"id": "sg-0f"}]}
    return s.add("kubernetes:karpenter.k8s.aws/v1:EC2NodeClass", "default", spec=selectors | spec)

from policies.testing.shop import trusting

from ..case import BLOCK, PASS, WARN, cases_of
from ..parts import SERVICES, endpoints, fargate, release, vpc_config
from .identity_parts import ISSUER, addon, attach, auto_mode, irsa_role, karpenter_class, oidc_provider, trust

case = cases_of("addon-identity")

PODS = {"Service": "pods.eks.amazonaws.com"}
AGENT, DRIVER, CONTROLLER = "eks-pod-identity-agent", "aws-ebs-csi-driver", "aws-load-balancer-controller"
DRIVER_ACCOUNT, DRIVER_POLICY = "ebs-csi-controller-sa", "service-role/AmazonEBSCSIDriverPolicy"
ANNOTATION = "eks.amazonaws.com/role-arn"


def pod_role(s, document=None):
    return s.add("iam.Role", "pods", assumeRolePolicy=document or trust(PODS))


def association(s, role, name="app", **inputs):
    defaults = {"clusterName": s.cluster["name"], "namespace": "shop", "serviceAccount": "app", "roleArn": role["arn"]}
    return s.add("eks.PodIdentityAssociation", name, **defaults | inputs)


def driver_with_association(s, role, **inputs):
    return addon(
        s, DRIVER, podIdentityAssociations=[{"serviceAccount": DRIVER_ACCOUNT, "roleArn": role["arn"]}], **inputs
    )


def service_account(s, role, name="app", namespace="shop"):
    metadata = {"name": name, "namespace": namespace, "annotations": {ANNOTATION: role["arn"]}}
    return s.add("kubernetes:core/v1:ServiceAccount", name, metadata=metadata)


def hop_limit(limit, tokens="required"):
    return {"metadataOptions": {"httpTokens": tokens, "httpPutResponseHopLimit": limit}}


@case(BLOCK, document=[trust(PODS, "sts:AssumeRole"), trusting("ec2.amazonaws.com")], holder=["resource", "addon"])
def untrusted(s, document, holder):
    """https://github.com/hashicorp/terraform-provider-aws/issues/41483"""
    addon(s, AGENT)
    (association if holder == "resource" else driver_with_association)(s, pod_role(s, document))


@case(WARN)
def no_session_tags_asked_for(s):
    addon(s, AGENT)
    association(s, pod_role(s, trust(PODS, "sts:AssumeRole")), disableSessionTags=True)


@case(BLOCK, other=["resource", "addon"])
def two_for_one_account(s, other):
    addon(s, AGENT)
    association(s, role := pod_role(s), namespace="kube-system", serviceAccount=DRIVER_ACCOUNT)
    if other == "addon":
        driver_with_association(s, role)
    else:
        association(s, role, "twin", namespace="kube-system", serviceAccount=DRIVER_ACCOUNT)


@case(BLOCK)
def session_policy_with_tags(s):
    addon(s, AGENT)
    association(s, pod_role(s), policy="{}")


@case(PASS, agent=["addon", "chart", "auto", "manifest"])
def sound_associations(s, agent):
    association(s, role := pod_role(s), policy="{}", disableSessionTags=True)
    association(s, role, "elsewhere", namespace="other")
    {
        "addon": lambda: addon(s, AGENT),
        "chart": lambda: release(s, AGENT),
        "auto": lambda: auto_mode(s),
        "manifest": lambda: s.add("kubernetes:yaml/v2:ConfigFile", "system"),
    }[agent]()


@case(WARN)
def no_agent(s):
    """https://github.com/aws/karpenter-provider-aws/issues/5784"""
    s.managed()
    association(s, role := pod_role(s))
    driver_with_association(s, role)


@case(PASS)
def no_agent_but_a_fallback(s):
    driver_with_association(s, pod_role(s), serviceAccountRoleArn="arn:aws:iam::111122223333:role/driver")


@case(WARN, where=["fargate", "windows", "selected"])
def agent_cannot_run(s, where):
    """https://github.com/aws/karpenter-provider-aws/issues/5784"""
    addon(s, AGENT)
    association(s, pod_role(s), serviceAccount="karpenter" if where == "selected" else "app")
    if where != "windows":
        fargate(s, s.private).set(selectors=[{"namespace": "shop"}])
    if where != "fargate":
        s.managed(amiType="WINDOWS_CORE_2022_x86_64" if where == "windows" else None)


@case(PASS, first=WARN)
def no_oidc_provider(s):
    addon(s, DRIVER, serviceAccountRoleArn="arn:aws:iam::111122223333:role/driver")


@case(WARN, holder=["addon", "account", "chart"])
def role_is_not_for_irsa(s, holder):
    oidc_provider(s)
    role = pod_role(s)
    if holder == "addon":
        addon(s, DRIVER, serviceAccountRoleArn=role["arn"])
    elif holder == "account":
        service_account(s, role)
    else:
        release(s, "karpenter", serviceAccount={"annotations": {ANNOTATION: role["arn"]}})


@case(
    WARN,
    condition=[
        {"account": "default:ebs-csi-controller-sa"},
        {"account": "kube-system:efs-*", "operator": "StringLike"},
        {"account": "kube-system:ebs-*"},
        {"account": f"kube-system:{DRIVER_ACCOUNT}", "key": f"{ISSUER}:aud"},
        {"account": f"kube-system:{DRIVER_ACCOUNT}", "key": f"https://{ISSUER}:sub"},
    ],
)
def condition_never_holds(s, condition):
    """https://github.com/crossplane/crossplane/issues/5578
    https://github.com/external-secrets/kubernetes-external-secrets/issues/287
    """
    addon(s, DRIVER, serviceAccountRoleArn=irsa_role(s, **condition)["arn"])


@case(PASS, condition=[{"account": f"kube-system:{DRIVER_ACCOUNT}"}, {"account": "*:ebs-*", "operator": "StringLike"}])
def condition_holds(s, condition):
    s.managed()
    addon(s, DRIVER, serviceAccountRoleArn=irsa_role(s, **condition)["arn"])


def isolated(s, mechanism, *services):
    s.remove(s.private_route)
    vpc_config(s, endpointPrivateAccess=True)
    endpoints(s, (*SERVICES, *services))
    s.managed()
    if mechanism == "irsa":
        service_account(s, irsa_role(s, "shop:app"))
    else:
        addon(s, AGENT)
        association(s, pod_role(s))


@case(WARN, mechanism=["irsa", "association"])
def no_endpoint_for_credentials(s, mechanism):
    isolated(s, mechanism, "eks-auth" if mechanism == "irsa" else "sts")


@case(PASS, mechanism=["irsa", "association"])
def endpoint_for_credentials(s, mechanism):
    isolated(s, mechanism, "sts" if mechanism == "irsa" else "eks-auth")


@case(WARN, nodes=["default", "template", "karpenter", "fargate"], install=["addon", "chart"])
def driver_cannot_reach_metadata(s, nodes, install):
    """https://github.com/nebari-dev/nebari/pull/3213"""
    attach(s, s.role, DRIVER_POLICY)
    (addon if install == "addon" else release)(s, DRIVER)
    {
        "default": s.managed,
        "template": lambda: s.nodes(**hop_limit(1)),
        "karpenter": lambda: karpenter_class(s, role=s.role["name"]),
        "fargate": lambda: fargate(s, s.private).set(selectors=[{"namespace": "kube-*"}]),
    }[nodes]()


@case(WARN, template=[hop_limit(2), {}])
def node_role_lacks_the_driver_policy(s, template):
    s.managed(template=template)
    addon(s, DRIVER)


@case(PASS, nodes=["hops", "optional", "unset", "al2", "karpenter", "mixed"])
def driver_uses_the_node_role(s, nodes):
    attach(s, s.role, DRIVER_POLICY)
    addon(s, DRIVER)
    {
        "hops": lambda: s.managed(template=hop_limit(2)),
        "optional": lambda: s.managed(template=hop_limit(1, "optional")),
        "unset": lambda: s.managed(template={}),
        "al2": lambda: s.managed(amiType="AL2_x86_64"),
        "karpenter": lambda: karpenter_class(s, "v1beta1", role=s.role["name"]),
        "mixed": lambda: (s.managed("first"), s.managed(template=hop_limit(2))),
    }[nodes]()


@case(PASS, how=["association", "account", "values"])
def driver_has_a_role_from_elsewhere(s, how):
    s.managed()
    if how == "association":
        addon(s, AGENT), addon(s, DRIVER)
        association(s, pod_role(s), namespace="kube-system", serviceAccount=DRIVER_ACCOUNT)
        return
    role = irsa_role(s, f"kube-system:{DRIVER_ACCOUNT}")
    if how == "account":
        release(s, DRIVER)
        service_account(s, role, DRIVER_ACCOUNT, "kube-system")
    else:
        release(s, DRIVER, controller={"serviceAccount": {"annotations": {ANNOTATION: role["arn"]}}})


@case(WARN, form=["chart", "deployment"])
def controller_without_a_vpc_id(s, form):
    """https://github.com/kubernetes-sigs/aws-load-balancer-controller/issues/3937"""
    s.managed()
    if form == "chart":
        release(s, CONTROLLER, clusterName=s.cluster["name"])
    else:
        containers = [{"image": f"public.ecr.aws/eks/{CONTROLLER}:v2.13.0", "args": ["--cluster-name=shop"]}]
        s.add("kubernetes:apps/v1:Deployment", "controller", spec={"template": {"spec": {"containers": containers}}})


@case(PASS, how=["id", "tags", "host", "file", "hops", "crds"])
def controller_finds_its_vpc(s, how):
    s.managed(template=hop_limit(2) if how == "hops" else None)
    values = {"id": {"vpcId": s.vpc.id}, "tags": {"vpcTags": {"Name": "main"}}, "host": {"hostNetwork": True}}
    chart = release(s, CONTROLLER + "-crds" * (how == "crds"), **values.get(how, {}))
    chart.set(valueYamlFiles=["values.yaml"] if how == "file" else None)

"""moto's server on loopback, behind a layer that records calls, injects faults, and knows reservations."""

import io
import logging
import threading
import time
from contextlib import contextmanager
from urllib.parse import parse_qs

import boto3
from moto.moto_api._internal.models import moto_api_backend
from moto.server import DomainDispatcherApplication, create_backend_app
from werkzeug.serving import make_server

REGION = "us-west-2"
_TO_A_PARTICIPANT = {
    "GetCallerIdentity": "<GetCallerIdentityResult><Account>444455556666</Account></GetCallerIdentityResult>",
    "DescribeNatGateways": "<natGatewaySet/>",
    "DescribeVpcEndpoints": "<vpcEndpointSet/>",
}


class Aws:
    def __init__(self):
        self.url = None
        self.calls = []
        self.signatures = []
        self.reservations = {}
        self.failures = {}
        """For an action, the error codes that its next calls get."""
        self.delay = 0
        self.is_participant = False
        """The caller is another account than the one that owns the network."""
        self.hosts = set()
        self._moto = DomainDispatcherApplication(create_backend_app)

    def client(self, service):
        return boto3.client(
            service, REGION, endpoint_url=self.url, aws_access_key_id="setup", aws_secret_access_key="setup"
        )

    def __call__(self, environ, start_response):
        body = environ["wsgi.input"].read(int(environ.get("CONTENT_LENGTH") or 0))
        environ["wsgi.input"] = io.BytesIO(body)
        form = {key: value for key, [value] in parse_qs(body.decode()).items()}
        action = form.get("Action") or f"{environ['REQUEST_METHOD']} {environ['PATH_INFO']}"
        if "Credential=setup/" not in (signature := environ.get("HTTP_AUTHORIZATION", "")):
            self.calls.append(action)
            self.signatures.append(signature)
            self.hosts.add(environ["HTTP_HOST"])
            time.sleep(self.delay)
        if self.failures.get(action):
            return _error(start_response, self.failures[action].pop())
        if self.is_participant and action in _TO_A_PARTICIPANT:
            start_response("200 OK", [])
            return [f"<Response>{_TO_A_PARTICIPANT[action]}</Response>".encode()]
        if action != "DescribeCapacityReservations":
            return self._moto(environ, start_response)
        wanted = [value for key, value in form.items() if key.startswith("CapacityReservationId.")]
        if not set(wanted) <= set(self.reservations):
            return _error(start_response, "InvalidCapacityReservationId.NotFound")
        # One to a page, so that paging is needed.
        page = int(form.get("NextToken", 0))
        fields = {"capacityReservationId": wanted[page], **self.reservations[wanted[page]]}
        item = "".join(f"<{key}>{value}</{key}>" for key, value in fields.items())
        more = f"<nextToken>{page + 1}</nextToken>" if page + 1 < len(wanted) else ""
        start_response("200 OK", [])
        return [
            f"<Response><capacityReservationSet><item>{item}</item></capacityReservationSet>{more}</Response>".encode()
        ]

    def network(self, *, nat=True):
        """The ids of two public subnets that give no address, and of two private ones."""
        ec2 = self.client("ec2")
        vpc = ec2.create_vpc(CidrBlock="10.0.0.0/16")["Vpc"]["VpcId"]
        igw = ec2.create_internet_gateway()["InternetGateway"]["InternetGatewayId"]
        ec2.attach_internet_gateway(InternetGatewayId=igw, VpcId=vpc)
        tiers, target = {}, {"GatewayId": igw}
        for number, tier in enumerate(("public", "private")):
            table = ec2.create_route_table(VpcId=vpc)["RouteTable"]["RouteTableId"]
            made = [
                ec2.create_subnet(VpcId=vpc, CidrBlock=f"10.0.{2 * number + n}.0/24", AvailabilityZone=REGION + zone)
                for n, zone in enumerate("ab")
            ]
            tiers[tier] = [subnet["Subnet"]["SubnetId"] for subnet in made]
            for subnet in tiers[tier]:
                ec2.associate_route_table(RouteTableId=table, SubnetId=subnet)
            if tier == "public" or nat:
                ec2.create_route(RouteTableId=table, DestinationCidrBlock="0.0.0.0/0", **target)
            target = {"NatGatewayId": ec2.create_nat_gateway(SubnetId=tiers["public"][0])["NatGateway"]["NatGatewayId"]}
        return tiers | {"vpc": vpc, "table": table}


def _error(start_response, code):
    start_response("503 Unavailable" if code == "RequestLimitExceeded" else "400 Bad Request", [])
    return [
        f"<Response><Errors><Error><Code>{code}</Code><Message>MARKER</Message></Error></Errors></Response>".encode()
    ]


@contextmanager
def running_aws(certificate=None):
    """With the paths of a certificate and its key, it serves HTTPS."""
    logging.getLogger("werkzeug").setLevel(logging.ERROR)
    aws = Aws()
    server = make_server("127.0.0.1", 0, aws, threaded=True, ssl_context=certificate)
    aws.url = f"{'https' if certificate else 'http'}://127.0.0.1:{server.port}"
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    try:
        yield aws
    finally:
        server.shutdown()
        moto_api_backend.reset()

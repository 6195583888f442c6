"""A loopback stand-in for Pulumi Cloud: enough to publish a pack, enable it, and enforce it on one stack."""

import gzip
import json
import re
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


class Cloud:
    def __init__(self):
        self.url = self.description = self.upload = self.enabled = None
        self.is_complete = False
        self.exceptions = {}
        """Pulumi's own policy exceptions, by id."""
        self.deployment = {"version": 3, "deployment": {}}

    def answer(self, method, path, body):
        if path == "/pack.tgz":
            self.upload = body if method == "PUT" else self.upload
            return self.upload if method == "GET" else b""
        request = json.loads(body) if body else {}
        if path == "/api/user":
            return {"githubLogin": "acme", "organizations": [{"githubLogin": "acme"}]}
        if path.endswith("/policypacks") and method == "POST":
            self.description = request
            return {"version": 1, "uploadURI": f"{self.url}/pack.tgz"}
        if path.endswith("/complete") and "/policypacks/" in path:
            self.is_complete = True
        elif "/policypacks/" in path and method == "GET":
            return self.description | {"version": 1}
        elif "/policygroups/" in path and method == "GET":
            return {"name": path.rpartition("/")[2], "appliedPolicyPacks": [self.enabled] if self.enabled else []}
        elif "/policygroups/" in path:
            self.enabled = request["addPolicyPack"]
        elif stack := re.fullmatch(r"/api/stacks/(\w+)/([\w-]+)/(\w+)(.*)", path):
            return self._stack(stack, request)
        return {}

    def _stack(self, stack, request):
        action = stack[4]
        if not action:
            return {"orgName": stack[1], "projectName": stack[2], "stackName": stack[3]}
        if action == "/export":
            return self.deployment
        if action in ("/preview", "/update", "/refresh", "/destroy"):
            pack = {"version": 1, "packLocation": f"{self.url}/pack.tgz", "exceptions": self.exceptions}
            return {"updateID": "one", "requiredPolicies": [self.enabled | pack] if self.enabled else []}
        if action.endswith("/checkpoint"):
            self.deployment = {"version": 3, "deployment": request["deployment"]}
        return {"version": 1, "token": "lease", "status": "succeeded"}


@contextmanager
def running_cloud():
    cloud = Cloud()

    class Handler(BaseHTTPRequestHandler):
        def respond(self):
            body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            body = gzip.decompress(body) if self.headers.get("Content-Encoding") == "gzip" else body
            answer = cloud.answer(self.command, self.path.partition("?")[0], body)
            data = answer if isinstance(answer, bytes) else json.dumps(answer).encode()
            self.send_response(200)
            self.send_header("Content-Length", str(len(data)))
            self.end_headers()
            self.wfile.write(data)

        do_GET = do_POST = do_PUT = do_PATCH = respond  # noqa: N815

        def log_message(self, *arguments):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        cloud.url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield cloud
        finally:
            server.shutdown()


@contextmanager
def logged_in_to_cloud(pulumi):
    with running_cloud() as cloud:
        pulumi.environment |= {"PULUMI_BACKEND_URL": cloud.url, "PULUMI_ACCESS_TOKEN": "offline"}
        yield cloud

"""A stand-in for the AWS provider's plug-in. It calls nothing, and remembers nothing between runs."""

from __future__ import annotations

from concurrent.futures import ThreadPoolExecutor
from typing import Any

import grpc
from google.protobuf.empty_pb2 import Empty
from google.protobuf.json_format import MessageToDict
from pulumi.runtime.proto import plugin_pb2, provider_pb2, provider_pb2_grpc

from policies.testing import fake_aws


class Provider(provider_pb2_grpc.ResourceProviderServicer):  # type: ignore[misc,unused-ignore]
    """Answers the engine's calls with what `policies.testing.fake_aws` works out."""

    def __init__(self) -> None:
        self._replacing: dict[str, str] = {}
        """The old id of each resource that this run replaces, from which its new name and ids are drawn."""
        self._imported: set[str] = set()

    def GetPluginInfo(self, request: Any, context: Any) -> Any:
        return plugin_pb2.PluginInfo(version="7.999.0")

    def CheckConfig(self, request: Any, context: Any) -> Any:
        return provider_pb2.CheckResponse(inputs=request.news)

    def Configure(self, request: Any, context: Any) -> Any:
        return provider_pb2.ConfigureResponse(supportsPreview=True)

    def Check(self, request: Any, context: Any) -> Any:
        new, old = MessageToDict(request.news), MessageToDict(request.olds)
        inputs: Any = fake_aws.checked(request.urn, new, old, self._replacing.get(request.urn, ""))
        return provider_pb2.CheckResponse(inputs=inputs)

    def Diff(self, request: Any, context: Any) -> Any:
        if request.urn in self._imported:  # whatever the program imports is taken to be as it says
            return provider_pb2.DiffResponse(changes=provider_pb2.DiffResponse.DIFF_NONE)
        old, new, outputs = map(MessageToDict, (request.old_inputs, request.news, request.olds))
        # An import may have recorded no inputs. They are then taken to be the program's.
        if not old or not (keys := fake_aws.replacing_keys(request.urn, old, new, outputs)):
            return provider_pb2.DiffResponse()  # the engine then compares the inputs itself
        self._replacing[request.urn] = request.id
        return provider_pb2.DiffResponse(
            changes=provider_pb2.DiffResponse.DIFF_SOME,
            replaces=keys,
            diffs=keys,
            deleteBeforeReplace=fake_aws.has_fixed_name(request.urn, new),
        )

    def DiffConfig(self, request: Any, context: Any) -> Any:
        return provider_pb2.DiffResponse()

    def Create(self, request: Any, context: Any) -> Any:
        inputs, replacing = _echoed(request.properties), self._replacing.get(request.urn, "")
        outputs: Any = fake_aws.planned(inputs) if request.preview else fake_aws.created(request.urn, inputs, replacing)
        return provider_pb2.CreateResponse(id=outputs["id"], properties=outputs)

    def Update(self, request: Any, context: Any) -> Any:
        new, old = _echoed(request.news), MessageToDict(request.olds)
        outputs: Any = fake_aws.updated(request.urn, new, old, is_preview=request.preview)
        return provider_pb2.UpdateResponse(properties=outputs)

    def Read(self, request: Any, context: Any) -> Any:
        """Serves a refresh, `get()` and an import."""
        known, inputs = MessageToDict(request.properties), MessageToDict(request.inputs)
        if "id" in known:
            return provider_pb2.ReadResponse(id=request.id, properties=request.properties, inputs=request.inputs)
        self._imported.add(request.urn)
        found: Any = fake_aws.described_by(request.urn, request.id) | inputs
        outputs: Any = fake_aws.read(request.urn, request.id, found | known)
        return provider_pb2.ReadResponse(id=request.id, properties=outputs, inputs=found)

    def Delete(self, request: Any, context: Any) -> Any:
        return Empty()

    Cancel = Delete


def _echoed(inputs: Any) -> fake_aws.Properties:
    """The Python SDK cannot read an empty asset back, so none is echoed."""
    return {key: value for key, value in MessageToDict(inputs).items() if key != "source"}


def main() -> None:
    server = grpc.server(ThreadPoolExecutor(4))
    provider_pb2_grpc.add_ResourceProviderServicer_to_server(Provider(), server)  # type: ignore[no-untyped-call,unused-ignore]
    port = server.add_insecure_port("127.0.0.1:0")
    server.start()
    print(port, flush=True)
    server.wait_for_termination()


if __name__ == "__main__":
    main()

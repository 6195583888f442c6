"""A stand-in for the AWS provider's plug-in. It keeps no state and calls nothing."""

from __future__ import annotations

from concurrent.futures import ThreadPoolExecutor
from typing import Any

import grpc
from google.protobuf.empty_pb2 import Empty
from google.protobuf.json_format import MessageToDict
from pulumi.runtime.proto import plugin_pb2, provider_pb2, provider_pb2_grpc

from policies.testing import fake_aws


class Provider(provider_pb2_grpc.ResourceProviderServicer):  # type: ignore[misc,unused-ignore]
    def GetPluginInfo(self, request: Any, context: Any) -> Any:
        return plugin_pb2.PluginInfo(version="7.999.0")

    def CheckConfig(self, request: Any, context: Any) -> Any:
        return provider_pb2.CheckResponse(inputs=request.news)

    def Configure(self, request: Any, context: Any) -> Any:
        return provider_pb2.ConfigureResponse(supportsPreview=True)

    def Check(self, request: Any, context: Any) -> Any:
        inputs: Any = fake_aws.checked(request.urn, MessageToDict(request.news))
        return provider_pb2.CheckResponse(inputs=inputs)

    def Diff(self, request: Any, context: Any) -> Any:
        return provider_pb2.DiffResponse()  # the engine then compares the inputs itself

    DiffConfig = Diff

    def Create(self, request: Any, context: Any) -> Any:
        # The Python SDK cannot read an empty asset back, so none is echoed.
        inputs = {key: value for key, value in MessageToDict(request.properties).items() if key != "source"}
        outputs: Any = fake_aws.planned(inputs) if request.preview else fake_aws.created(request.urn, inputs)
        return provider_pb2.CreateResponse(id=outputs["id"], properties=outputs)

    def Update(self, request: Any, context: Any) -> Any:
        outputs: Any = fake_aws.created(request.urn, MessageToDict(request.news))
        return provider_pb2.UpdateResponse(properties=outputs)

    def Delete(self, request: Any, context: Any) -> Any:
        return Empty()

    Cancel = Delete


def main() -> None:
    server = grpc.server(ThreadPoolExecutor(4))
    provider_pb2_grpc.add_ResourceProviderServicer_to_server(Provider(), server)  # type: ignore[no-untyped-call,unused-ignore]
    port = server.add_insecure_port("127.0.0.1:0")
    server.start()
    print(port, flush=True)
    server.wait_for_termination()


if __name__ == "__main__":
    main()

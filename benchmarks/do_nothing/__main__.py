"""The baseline: a pack on grpcio's stock server that parses each call, and gives an empty answer."""

from concurrent.futures import ThreadPoolExecutor
from typing import Any

import grpc
from pulumi.runtime.proto import analyzer_pb2

methods: dict[str, Any] = {
    method.name: grpc.unary_unary_rpc_method_handler(
        lambda request, context: b"",
        getattr(analyzer_pb2, method.input_type.name, analyzer_pb2.AnalyzerInfo).FromString,
    )
    for method in analyzer_pb2.DESCRIPTOR.services_by_name["Analyzer"].methods
}
handler = grpc.method_handlers_generic_handler("pulumirpc.Analyzer", methods)
server = grpc.server(ThreadPoolExecutor(4), [handler], options=[("grpc.max_receive_message_length", -1)])
port = server.add_insecure_port("127.0.0.1:0")
server.start()
print(port, flush=True)
server.wait_for_termination()

"""Every private name of pulumi, pulumi-policy and grpcio that the pack uses.

`requirements.txt` holds the versions that this works with, and `tests/test_sdk.py` fails when they move.
"""

from __future__ import annotations

import os
import traceback
from collections.abc import Callable, Mapping
from typing import Any

from grpc._cython import cygrpc  # type: ignore[attr-defined]
from pulumi.runtime.proto import analyzer_pb2 as messages
from pulumi_policy import EnforcementLevel, Policy
from pulumi_policy.policy import _PolicyAnalyzerServicer

__all__ = ["CallFailed", "Method", "messages", "serve", "stock_servicer"]

_SERVICE = b"/pulumirpc.Analyzer/"
_WAITING_CALLS = 8
_OPTIONS = (
    (b"grpc.max_receive_message_length", -1),
    (b"grpc.so_reuseport", 0),
    (b"grpc.enable_channelz", 0),
    # Calls queue while one is answered, and none may be dropped for that.
    (b"grpc.server.max_pending_requests", 1 << 20),
    (b"grpc.server.max_pending_requests_hard_limit", 1 << 20),
    (b"grpc.server_max_unrequested_time_in_server", 7200),
)
_ANSWERED = object()

Method = Callable[[bytes], bytes]


class CallFailed(Exception):
    """Fails one of the engine's calls, with a message that the user may see."""


def stock_servicer(name: str, version: str, policies: list[Policy], description: str) -> Any:
    """The SDK's own servicer, which describes the pack to the engine, and runs stock policies."""
    return _PolicyAnalyzerServicer(name, version, policies, EnforcementLevel.ADVISORY, description=description)


def serve(load: Callable[[], Mapping[str, Method]]) -> None:
    """Answers calls on one thread, straight from gRPC's completion queue.

    `grpc.server` hands each call between threads, which costs more than the rules do.
    """
    queue = cygrpc.CompletionQueue()
    server = cygrpc.Server(_OPTIONS, False)
    server.register_completion_queue(queue)
    port = server.add_http2_port(b"127.0.0.1:0")
    server.start(backup_queue=False)  # only a shutdown needs that queue, and starting it sleeps
    for _ in range(_WAITING_CALLS):
        server.request_call(queue, queue, None)
    os.write(1, b"%d\n" % port)  # on Windows, print would add a carriage return
    try:
        # The engine connects while the rules load.
        methods = {_SERVICE + name.encode(): method for name, method in load().items()}
        while True:
            event = queue.poll()
            if event.tag is None and event.success:
                event.call.start_server_batch((cygrpc.ReceiveMessageOperation(0),), event)
            elif event.tag is None or event.tag is _ANSWERED:
                server.request_call(queue, queue, None)
            else:
                call = event.tag
                _answer(call.call, methods.get(call.call_details.method), event.batch_operations[0].message())
    except Exception:
        traceback.print_exc()
    finally:
        os._exit(1)  # a server that was never shut down would block the interpreter's exit


def _answer(call: Any, method: Method | None, request: bytes | None) -> None:
    operations = [cygrpc.SendInitialMetadataOperation(None, 0), cygrpc.ReceiveCloseOnServerOperation(0)]
    code, details = cygrpc.StatusCode.unimplemented, b""
    if method and request is not None:
        try:
            operations.append(cygrpc.SendMessageOperation(method(request), 0))
            code = cygrpc.StatusCode.ok
        except CallFailed as error:
            code, details = cygrpc.StatusCode.unknown, str(error).encode(errors="replace")
        except Exception as error:  # its text could quote a secret
            code, details = cygrpc.StatusCode.internal, f"eksguard failed with {type(error).__name__}".encode()
    operations.append(cygrpc.SendStatusFromServerOperation(None, code, details, 0))
    call.start_server_batch(operations, _ANSWERED)

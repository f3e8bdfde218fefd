"""Takes a call from either transport, through its terms and limits, to its servicer."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import Any, NamedTuple

import structlog
from google.protobuf.descriptor import ServiceDescriptor
from google.protobuf.message import Message
from google.protobuf.message_factory import GetMessageClass

from teahouse.platform.auth.revoked import Token
from teahouse.platform.auth.tokens import Verifier, check_scope
from teahouse.platform.base.errors import Unavailable, invalid_field
from teahouse.platform.rpc.call import Call, ClientGone, StreamCall, parsed
from teahouse.platform.rpc.limits import CallLimits
from teahouse.platform.rpc.status import CallFailed, refused, server_fault
from teahouse.platform.rpc.terms import Terms, terms_of
from teahouse.platform.telemetry.tracing import span
from teahouse.rules.parsing.errors import Refusal
from teahouse.v1.errors_pb2 import Reason

REQUEST_SECONDS = 10
Parse = Callable[[type[Message], bytes], Message]

log = structlog.get_logger()


class Method(NamedTuple):
    """One RPC that this process serves."""

    full_name: str
    request_type: type[Message]
    requests_stream: bool
    responses_stream: bool
    terms: Terms
    serve: Callable[[Any, Any], Awaitable[Any]]


class Dispatcher:
    """The calls that a process serves. Each of its coroutines raises only CallFailed."""

    def __init__(self, verifier: Verifier, limits: CallLimits) -> None:
        self.methods: dict[str, Method] = {}  # by path
        self.limits = limits
        self._verifier = verifier

    def add(self, service: ServiceDescriptor, servicer: object, *only: str) -> None:
        """Each of the servicer's methods is a coroutine that takes a request and its call."""
        for method in [service.methods_by_name[name] for name in only] or service.methods:
            self.methods[f"/{service.full_name}/{method.name}"] = Method(
                method.full_name,
                GetMessageClass(method.input_type),
                method.client_streaming,
                method.server_streaming,
                terms_of(method),
                getattr(servicer, method.name),
            )

    async def answer(
        self, method: Method, call: Call, data: bytes, parse: Parse = parsed
    ) -> Message:
        """The call counts as open until the task that has called this is done."""
        try:
            token = self._token(call)
            if method.terms.counted:
                self.limits.open_call(call, token if isinstance(token, Token) else None)
            with span(method.full_name, call.metadata):
                request = parse(method.request_type, data)
                self._admit(method.terms, call, token)
                response: Message = await method.serve(request, call)
                return response
        except Exception as error:
            raise _failure(method, error) from None

    async def stream(self, method: Method, call: StreamCall) -> None:
        """It gets no span, since one that lasts for hours would tell nothing."""
        try:
            token = self._token(call)
            self.limits.open_stream(call, token if isinstance(token, Token) else None)
            self._admit(method.terms, call, token)
            del token
            await call.run(
                method.serve(None, call) if method.requests_stream else _serve_one(method, call)
            )
        except ClientGone:
            pass
        except Exception as error:
            raise _failure(method, error) from None

    def _token(self, call: Call) -> Token | Refusal:
        """A bad token is refused only after its call has been counted against its address."""
        try:
            return self._verifier.token(call.metadata.get("authorization", ""))
        except Refusal as refusal:
            return refusal.with_traceback(None)

    def _admit(self, terms: Terms, call: Call, token: Token | Refusal) -> None:
        if not terms.scopes:
            return
        if isinstance(token, Refusal):
            raise token
        check_scope(token, terms.scopes)
        call.token = token
        if terms.rate:
            self.limits.of(terms.rate).take(token.subject)


async def _serve_one(method: Method, call: StreamCall) -> None:
    try:
        async with asyncio.timeout(REQUEST_SECONDS):
            request = await call.read()
    except TimeoutError:
        raise invalid_field("request", f"come within {REQUEST_SECONDS} seconds") from None
    await method.serve(request, call)


def _failure(method: Method, error: Exception) -> CallFailed:
    name = method.full_name.rpartition(".")[2]
    if isinstance(error, CallFailed):
        return error
    if isinstance(error, Unavailable):
        log.warning("a call could not be served", method=name, cause=str(error))
        error = Refusal(Reason.REASON_UNAVAILABLE, "the hall can't answer just now: try again")
    if isinstance(error, Refusal):
        # Its call may hold it, and its frames hold the call, which would make a cycle.
        error.__traceback__ = error.__context__ = None
        return refused(error)
    log.error("a call failed", method=name, exc_info=error)
    return server_fault()

"""OpenTelemetry traces, which cost next to nothing until an endpoint is set."""

from collections.abc import Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager, nullcontext
from typing import TYPE_CHECKING, Any

from teahouse.platform.base.errors import StartupError
from teahouse.platform.base.outbound import is_local

if TYPE_CHECKING:
    from opentelemetry.trace import Tracer

_tracer: "Tracer | None" = None
_UNTRACED = nullcontext()


@contextmanager
def exporting_traces(endpoint: str, service: str) -> Iterator[None]:
    global _tracer
    try:
        from opentelemetry.exporter.otlp.proto.grpc.trace_exporter import OTLPSpanExporter
        from opentelemetry.sdk.resources import Resource
        from opentelemetry.sdk.trace import TracerProvider
        from opentelemetry.sdk.trace.export import BatchSpanProcessor
    except ImportError as error:
        message = "TEAHOUSE_OTLP_ENDPOINT needs Teahouse installed with its extra, [otel]"
        raise StartupError(message) from error
    provider = TracerProvider(resource=Resource.create({"service.name": f"teahouse-{service}"}))
    options: Any = (("grpc.enable_http_proxy", int(not is_local(endpoint))),)
    exporter = OTLPSpanExporter(endpoint, timeout=2, channel_options=options)
    provider.add_span_processor(BatchSpanProcessor(exporter))
    _tracer = provider.get_tracer("teahouse")
    try:
        yield
    finally:
        _tracer = None
        provider.shutdown()


def span(
    name: str, headers: Mapping[str, Any] | None = None, **attributes: str
) -> AbstractContextManager[object]:
    """A child of the span that the headers name, or else of the current one."""
    if _tracer is None:
        return _UNTRACED
    from opentelemetry.propagate import extract

    # Exceptions are not recorded, since a refusal's message can name cards.
    return _tracer.start_as_current_span(
        name,
        extract(headers) if headers else None,
        attributes={f"teahouse.{key}": value for key, value in attributes.items()},
        record_exception=False,
        set_status_on_exception=False,
    )


def trace_headers() -> dict[str, str]:
    """The headers that let a NATS message's reader continue the trace."""
    headers: dict[str, str] = {}
    if _tracer is not None:
        from opentelemetry.propagate import inject

        inject(headers)
    return headers

"""The least that this stack can do for a move: one read, one append, and a write to three seats.

python -m tests.bench.serving.floor NATS_URL
"""

import asyncio
import sys
from collections import defaultdict

import grpc
import nats
import uvloop

from teahouse.platform.base.gc_tuning import tune_gc
from teahouse.platform.rpc.grpc_server import OPTIONS

SERVICE, METHOD = "bench.Floor", "Play"


async def serve(nats_url):
    jetstream = (await nats.connect(nats_url)).jetstream()
    await jetstream.add_stream(name="FLOOR", subjects=["floor.*"])
    tables = defaultdict(lambda: (asyncio.Lock(), []))

    async def play(_, context):
        table_id = await context.read()
        subject, (lock, seats) = f"floor.{table_id.decode()}", tables[table_id]
        await context.write(table_id)
        seats.append(context)
        while (move := await context.read()) is not grpc.aio.EOF:
            async with lock:  # a stream takes one write at a time
                await jetstream.publish(subject, move)
                for seat in seats:
                    await seat.write(move)

    server = grpc.aio.server(options=list(OPTIONS.items()))  # tuned as the services are
    handlers = {METHOD: grpc.stream_stream_rpc_method_handler(play)}
    server.add_generic_rpc_handlers([grpc.method_handlers_generic_handler(SERVICE, handlers)])
    port = server.add_insecure_port("127.0.0.1:0")
    await server.start()
    tune_gc()
    print(f"ready at 127.0.0.1:{port}", flush=True)
    await server.wait_for_termination()


if __name__ == "__main__":
    uvloop.run(serve(sys.argv[1]))

"""A model of nats-server: its wire protocol and its routing, for the real client to talk to."""

import asyncio
import json
import random
import re
from collections import defaultdict
from functools import cache
from typing import NamedTuple

MAX_PAYLOAD = 2**20
_INFO = {"server_id": "model", "version": "2.12.0", "headers": True, "max_payload": MAX_PAYLOAD}
_CRLF = b"\r\n"


class Message(NamedTuple):
    subject: str
    reply: str = ""
    headers: bytes = b""  # as on the wire
    data: bytes = b""

    def header(self, name):
        found = self.headers and re.search(rb"\n%b: *([^\r]*)" % name.encode(), self.headers)
        return found[1].decode() if found else None


def header_block(status="", **headers):
    lines = [f"NATS/1.0 {status}".strip(), *(f"{name}: {text}" for name, text in headers.items())]
    return ("\r\n".join(lines) + "\r\n\r\n").encode()


@cache
def _pattern(subjects):
    return re.compile(re.escape(subjects).replace(r"\*", "[^.]+").replace(">", ".+"))


def matches(subjects, subject):
    return subjects == subject or _pattern(subjects).fullmatch(subject) is not None


class Server:
    """`trouble` is handed each message to or from a client, and what passes it on."""

    def __init__(self, make_jetstream, trouble=lambda client, message, pass_on: pass_on()):
        self.trouble = trouble
        self.jetstream = make_jetstream(self)
        # By the tokens before any wildcard. Dictionaries, since a set's order is not repeatable.
        self._subscriptions = defaultdict(dict)

    def protocol(self):
        return _Client(self)

    def publish(self, message, sender=None):
        taken = self.jetstream.take(message)
        if not (self.route(message) or taken) and message.reply and sender:
            self.route(Message(message.reply, headers=header_block("503")))

    def route(self, message, inbox=None):
        """To the subscribers of its subject, or of the inbox. Gives whether there were any."""
        groups = defaultdict(list)
        for subscription in self._subscribers(inbox or message.subject):
            groups[subscription.queue or subscription].append(subscription)
        for group in groups.values():
            subscription = random.choice(group) if len(group) > 1 else group[0]
            subscription.client.deliver(subscription.id, message)
        return bool(groups)

    def is_heard(self, subject):
        return any(self._subscribers(subject))

    def subscribe(self, subscription):
        self._subscriptions[subscription.prefix][subscription] = None

    def unsubscribe(self, subscription):
        del self._subscriptions[subscription.prefix][subscription]

    def _subscribers(self, subject):
        prefix = subject
        while True:
            for subscription in self._subscriptions.get(prefix, ()):
                if matches(subscription.subject, subject):
                    yield subscription
            if not prefix:
                return
            prefix = prefix.rpartition(".")[0]


class _Subscription(NamedTuple):
    client: object
    id: str
    subject: str
    queue: str

    @property
    def prefix(self):
        return re.split(r"\.?[*>]", self.subject)[0]


class _Client(asyncio.Protocol):
    def __init__(self, server):
        self._server = server
        self._unread = b""
        self._subscriptions = {}

    def connection_made(self, transport):
        self.transport = transport
        transport.write(b"INFO %b\r\n" % json.dumps(_INFO).encode())

    def connection_lost(self, _):
        while self._subscriptions:
            self._server.unsubscribe(self._subscriptions.popitem()[1])

    def data_received(self, data):
        data, start = self._unread + data, 0
        while (end := data.find(_CRLF, start)) >= 0:
            verb, *words = data[start:end].decode().split()
            if verb not in ("PUB", "HPUB"):
                self._obey(verb, words)
                start = end + 2
                continue
            body_end = end + 2 + int(words.pop())
            if body_end + 2 > len(data):
                break
            headers_end = end + 2 + (int(words.pop()) if verb == "HPUB" else 0)
            parts = data[end + 2 : headers_end], data[headers_end:body_end]
            self._publish(Message(words[0], "".join(words[1:]), *parts))
            start = body_end + 2
        self._unread = data[start:]

    def deliver(self, subscription_id, message):
        subject, reply, headers, data = message
        sizes = f"{len(headers)} {len(headers) + len(data)}" if headers else f"{len(data)}"
        words = "HMSG" if headers else "MSG", subject, subscription_id, reply, sizes
        frame = b"%b\r\n%b%b\r\n" % (" ".join(filter(None, words)).encode(), headers, data)
        self._server.trouble(self, message, lambda: self.transport.write(frame))

    def _publish(self, message):
        self._server.trouble(self, message, lambda: self._server.publish(message, self))

    def _obey(self, verb, words):
        if verb == "PING":
            self.transport.write(b"PONG\r\n")
        elif verb == "SUB":
            subscription = _Subscription(self, words[-1], words[0], "".join(words[1:-1]))
            self._subscriptions[subscription.id] = subscription
            self._server.subscribe(subscription)
        elif verb == "UNSUB" and len(words) == 1 and words[0] in self._subscriptions:
            self._server.unsubscribe(self._subscriptions.pop(words[0]))

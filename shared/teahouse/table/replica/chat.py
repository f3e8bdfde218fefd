"""Table talk. It goes from replica to replica, and is not in the log."""

from teahouse.internal.v1.calls_pb2 import Said
from teahouse.platform.base.errors import checked_id, invalid_field
from teahouse.platform.base.rate_limit import RateLimit
from teahouse.platform.input.user_text import checked_text
from teahouse.platform.input.word_list import WordList
from teahouse.platform.nats import subjects
from teahouse.platform.nats.bus import Bus, reaching_nats
from teahouse.table.model.requests import not_seated
from teahouse.table.replica.broadcast import Broadcast
from teahouse.table.replica.follower import TableFollower
from teahouse.v1.table_pb2 import ChatMessage, Phrase, Say

MOST_CHARACTERS = 200
MESSAGES_PER_SECOND = 0.5
MESSAGES_AT_ONCE = 5
_REQUESTS_REMEMBERED = 200


class ChatRules:
    """What may be said, and how often, at any of a replica's tables."""

    def __init__(self, words: WordList) -> None:
        self._words = words
        self._limit = RateLimit("chat messages", MESSAGES_PER_SECOND, MESSAGES_AT_ONCE)

    def checked(self, player_id: str, say: Say) -> Say:
        if say.HasField("text"):
            said = Say(text=self._words.masked(checked_text("text", say.text, MOST_CHARACTERS)))
        elif say.phrase and say.phrase in Phrase.values():
            said = Say(phrase=say.phrase)
        else:
            raise invalid_field("say", "have a text or a known phrase")
        self._limit.take(player_id)
        return said


class Chat:
    def __init__(
        self, bus: Bus, family: str, table_id: str, follower: TableFollower, broadcast: Broadcast
    ) -> None:
        self.subject = subjects.table_live(family, table_id, "chat")
        self._bus = bus
        self._follower = follower
        self._broadcast = broadcast
        self._heard: list[tuple[str, str]] = []

    async def say(self, arrival: int, request_id: str, say: Say, rules: ChatRules) -> None:
        async with self._follower.lock:
            if (occupant := self._follower.state.seating.occupants.get(arrival)) is None:
                raise not_seated()
            player = occupant.player
        if (player.id, checked_id("request_id", request_id)) in self._heard:
            return
        message = ChatMessage(player=player, said=rules.checked(player.id, say))
        with reaching_nats("pass on a chat message"):
            said = Said(request_id=request_id, message=message)
            await self._bus.client.publish(self.subject, said.SerializeToString())

    async def hear(self, data: bytes) -> None:
        said = Said.FromString(data)
        if (request := (said.message.player.id, said.request_id)) not in self._heard:
            self._heard = [*self._heard[1 - _REQUESTS_REMEMBERED :], request]
            async with self._follower.lock:
                self._broadcast.pass_on(said.message)

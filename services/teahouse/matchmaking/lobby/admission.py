"""Which rooms admit a player, by its gold."""

from collections.abc import Sequence

from teahouse.rules.parsing.errors import Refusal, check_amount
from teahouse.v1.errors_pb2 import Reason
from teahouse.v1.lobby_pb2 import Room


def best_fit(rooms: Sequence[Room], gold: int) -> Room:
    """The highest rate at which the gold buys a full stack, or else the lowest that admits it."""
    admitting = [
        room
        for room in rooms
        if room.min_entry_gold <= gold
        and (not room.HasField("max_entry_gold") or gold <= room.max_entry_gold)
    ]
    if not admitting:
        message = f"none of these rooms admits a player with {gold} gold"
        raise Refusal(Reason.REASON_NO_ROOM_FITS, message, gold=gold)
    if affordable := [room for room in admitting if room.max_stack_gold <= gold]:
        return max(affordable, key=lambda room: room.rate_gold)
    return min(admitting, key=lambda room: room.rate_gold)


def check_entry(room: Room, gold: int, buy_in_gold: int) -> None:
    if buy_in_gold:
        check_amount("the buy-in", buy_in_gold, room.min_stack_gold, room.max_stack_gold)
    if gold < (least := max(room.min_entry_gold, buy_in_gold)):
        message = f"this seat in {room.id} needs {least} gold, and you have {gold}"
        raise Refusal(Reason.REASON_NOT_ENOUGH_GOLD, message, gold=gold, min_gold=least)
    if room.HasField("max_entry_gold") and gold > (most := room.max_entry_gold):
        message = f"{room.id} is for players with at most {most} gold, and you have {gold}"
        raise Refusal(Reason.REASON_TOO_MUCH_GOLD, message, gold=gold, max_gold=most)

"""Climbing events as sentences."""

from teahouse.climbing.hands import in_order
from teahouse.climbing.notation import write_move, write_play
from teahouse.climbing.rulebook import kind_word
from teahouse.rules.cards import write_ranks
from teahouse.rules.parsing.text import enum_word
from teahouse.rules.payments import narrate_transfer
from teahouse.v1 import climbing_pb2 as pb

_CAUSES = {
    pb.CLIMBING_FACTOR_KIND_START: "The start",
    pb.CLIMBING_FACTOR_KIND_ALL_DOUBLED: "The double by all",
    pb.CLIMBING_FACTOR_KIND_CARDS_LEFT: "The count of cards left",
}


def narrate(event: pb.ClimbingEvent) -> str:
    match event.WhichOneof("event"):
        case "dealt":
            gets = "has drawn" if event.dealt.from_stock else "is dealt"
            return f"Seat {event.dealt.seat} {gets} {write_ranks(in_order(event.dealt.cards))}"
        case "said":
            return f"Seat {event.said.seat} says {write_move(event.said.move)}"
        case "landlord_chosen":
            chosen = event.landlord_chosen
            kitty = write_ranks(chosen.kitty) or "an empty kitty"
            return f"Seat {chosen.seat} is the landlord, and takes {kitty}"
        case "played":
            play = event.played.combination
            kind = kind_word(play.kind).replace("_", " ")
            return f"Seat {event.played.seat} plays {write_play(play.cards, play.wilds)} ({kind})"
        case "multiplied":
            return _narrate_factor(event.multiplied)
        case "hand_shown":
            return f"Seat {event.hand_shown.seat} shows {write_ranks(event.hand_shown.cards)}"
        case "drew":
            return f"Seat {event.drew.seat} draws a card"
        case "lead_lost":
            return f"Seat {event.lead_lost.seat} holds only a joker, and loses the lead"
        case _:
            return narrate_transfer(event.paid)


def _narrate_factor(factor: pb.ClimbingFactor) -> str:
    word = enum_word(pb.ClimbingFactorKind.DESCRIPTOR, factor.kind).replace("_", " ")
    sentence = f"{_CAUSES.get(factor.kind, f'The {word}')} multiplies by {factor.times}"
    only = " and ".join(f"seat {seat}" for seat in factor.only_seats)
    return f"{sentence}, for {only}" if only else sentence

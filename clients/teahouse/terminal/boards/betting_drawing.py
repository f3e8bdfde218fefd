"""Draws a betting table."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from rich.text import Text
from textual.geometry import Region

from teahouse.terminal.boards.board import Board
from teahouse.terminal.boards.dial import Dial
from teahouse.terminal.drawing import cards, palette
from teahouse.terminal.drawing.canvas import Canvas, below
from teahouse.terminal.drawing.ring import Spot, ring
from teahouse.terminal.texts import name_of, say, term
from teahouse.v1 import betting_pb2 as pb

_Board = Board[pb.BettingUpdate, pb.BettingMove]
WITH_AMOUNT = {
    pb.BETTING_VERB_RAISE,
    pb.BETTING_VERB_BASKET,
    pb.BETTING_VERB_ANTE,
    pb.BETTING_VERB_BET,
}
_OUT = pb.BETTING_STATUS_FOLDED, pb.BETTING_STATUS_LEFT, pb.BETTING_STATUS_BEATEN


class Picks(NamedTuple):
    """Where the player has set the controls."""

    amount: Dial
    split: pb.BettingSplit | None
    opponent: int | None
    choose: Callable[[int], None]  # an opponent, by its place in the choices


def draw_table(canvas: Canvas, board: _Board, picks: Picks) -> None:
    view = board.update.view
    near_seat = board.seat or 0
    places = ring(canvas.area, len(view.seats), near_seat, near_lines=7)
    for seat, spot in places.others.items():
        _draw_seat(canvas, spot, board, picks, seat)
    lines = [Text(term(pb.BettingPhase, view.phase), palette.FAINT)]
    if view.pot_gold:
        lines.append(Text(say("pot", gold=view.pot_gold), f"bold {palette.GOLD}"))
    if view.unit_gold:
        lines.append(Text(say("unit", gold=view.unit_gold)))
    if view.cap_gold:
        lines.append(Text(say("cap", gold=view.cap_gold), palette.FAINT))
    for number, line in enumerate(lines, start=2):
        canvas.write(below(places.middle, number), line)
    if board.seat is None:
        _draw_seat(canvas, Spot(below(places.near, 2), "center"), board, picks, near_seat)
    else:
        _draw_own(canvas, places.near, board, picks, board.seat)


def _draw_seat(canvas: Canvas, spot: Spot, board: _Board, picks: Picks, seat: int) -> None:
    public = board.update.view.seats[seat]
    held = shown_cards(public.shown_hand) or [
        *[cards.FACE_DOWN] * (public.card_count - len(public.face_up)),
        *public.face_up,
    ]
    lines = 2 if spot.area.height > 3 else 1
    canvas.write(spot.area, _nameplate(board, seat), spot.align)
    if public.status in _OUT:
        held = []
    cards.draw_small(canvas, below(spot.area, 1, lines), held, spot.align)
    standing = standing_of(board, public, public.shown_hand)
    if seat == picks.opponent:
        standing = Text.assemble((say("compare_target"), palette.IN_TURN), " ", standing)
    canvas.write(below(spot.area, 1 + lines * bool(held)), standing, spot.align)
    if seat in (opponents := list(board.update.choices.opponents)):
        canvas.on_click(spot.area, partial(picks.choose, opponents.index(seat)))


def _draw_own(canvas: Canvas, area: Region, board: _Board, picks: Picks, seat: int) -> None:
    view, split = board.update.view, picks.split
    public = view.seats[seat]
    held = [*view.cards] or [cards.FACE_DOWN] * public.card_count
    raised = [place for place, card in enumerate(held) if split and card in split.cards]
    for card, spot in zip(held, cards.draw_hand(canvas, area, held, raised), strict=True):
        canvas.on_click(spot, partial(board.press, "right"))
        if public.face_up and card not in public.face_up and not public.shown_hand.cards:
            canvas.write(below(spot, spot.height, 1), Text(say("hole_card"), palette.FAINT))
    standing = standing_of(board, public, split.hand if split else view.hand)
    canvas.write(below(area, 5), Text.assemble(_nameplate(board, seat), "  ", standing))
    for verb in WITH_AMOUNT.intersection(board.update.choices.verbs):
        picks.amount.draw(canvas, below(area, 6), term(pb.BettingVerb, verb))
    if len(board.update.choices.splits) > 1:
        canvas.write(below(area, 6), Text(say("controls_split"), palette.FAINT))


def standing_of(board: _Board, public: pb.BettingSeat, hand: pb.BettingHand) -> Text:
    parts = [Text(hand_name(hand), "bold")] if hand.kind else []
    if public.stake_gold or public.basket_gold:
        basket = f"/{public.basket_gold:,}" if public.basket_gold else ""
        parts.append(Text(f"● {public.stake_gold:,}{basket}", palette.GOLD))
    if public.status != pb.BETTING_STATUS_IN:
        parts.append(Text(f" {term(pb.BettingStatus, public.status)} ", palette.SPEECH))
    elif public.last_move.verb and board.update.table.playing:
        parts.append(Text(f" {term(pb.BettingVerb, public.last_move.verb)} ", palette.SPEECH))
    return Text(" ").join(parts)


def _nameplate(board: _Board, seat: int) -> Text:
    view, playing = board.update.view, board.update.table.playing
    public = view.seats[seat]
    blind = playing and view.unit_gold and not public.looked and public.status not in _OUT
    return board.nameplate(
        seat,
        seat in view.waiting,
        say("banker") if view.HasField("banker") and view.banker == seat else "",
        say("dealer") if view.HasField("dealer") and view.dealer == seat else "",
        say("blind") if blind else "",
        staked_gold=public.stake_gold if playing else 0,
    )


def hand_name(hand: pb.BettingHand) -> str:
    return name_of(hand) + (f" ×{hand.multiplier}" if hand.multiplier > 1 else "")


def shown_cards(hand: pb.BettingHand) -> list[int]:
    """A hand's cards in the order shown: the head before the tail, or the set before the rest."""
    first = hand.head.cards or hand.scoring_set
    return sorted(hand.cards, key=lambda card: card not in first)

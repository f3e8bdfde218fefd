"""Xuezhan, for four and for six: its keys, and its words. mahjong_drawing.py draws it."""

from collections.abc import Iterator

from rich.text import Text

from teahouse.terminal.action import Action
from teahouse.terminal.boards.board import Board
from teahouse.terminal.boards.mahjong_drawing import draw_table
from teahouse.terminal.boards.selection import Selection
from teahouse.terminal.drawing import tiles
from teahouse.terminal.drawing.canvas import Canvas
from teahouse.terminal.texts import say, term
from teahouse.v1 import mahjong_pb2 as pb

_CLAIM_KEYS = {pb.MAHJONG_VERB_KONG: "k", pb.MAHJONG_VERB_PUNG: "g", pb.MAHJONG_VERB_PASS: "p"}


class MahjongBoard(Board[pb.MahjongUpdate, pb.MahjongMove]):
    """A mahjong table, where the player picks tiles to discard or swap, and answers claims."""

    controls = "controls_tiles", "controls_swap", "controls_making_ready"

    def begin_round(self) -> None:
        self.selection = Selection[pb.MahjongTile.ValueType]()

    def show(self, update: pb.MahjongUpdate) -> None:
        super().show(update)
        hand = list(update.view.hand)
        if update.view.drawn in hand:  # it stands apart, at the end
            hand.remove(update.view.drawn)
            hand.append(update.view.drawn)
        changed = hand != self.selection.hand
        self.selection.hold(hand)
        if changed and update.choices.discards:
            self._point_at(update.choices.default_move.tile or update.choices.discards[-1])

    def draw(self, canvas: Canvas) -> None:
        draw_table(canvas, self, self.selection, self._click)

    def actions(self) -> Iterator[Action]:
        choices = self.update.choices
        if pb.MAHJONG_VERB_WIN in choices.verbs:
            label = f"{say('MAHJONG_VERB_WIN')} ×{choices.win.multiplier}"
            yield self.offer("w", label, pb.MahjongMove(verb=pb.MAHJONG_VERB_WIN))
        if pb.MAHJONG_VERB_SWAP in choices.verbs:
            move = pb.MahjongMove(verb=pb.MAHJONG_VERB_SWAP, tiles=self.selection.picked)
            if move.tiles:
                yield self.offer("enter", say("MAHJONG_VERB_SWAP"), move)
            else:
                yield Action("enter", say("pick_for_me"), self.hint)
        if pb.MAHJONG_VERB_VOID in choices.verbs:
            for suit in choices.suits:
                label = say("void_suit", suit=term(pb.MahjongSuit, suit))
                move = pb.MahjongMove(verb=pb.MAHJONG_VERB_VOID, suit=suit)
                yield self.offer(str(suit), label, move)
        if choices.discards:
            tile = self.selection.hand[self.selection.cursor]
            yield self._offer_tile("enter", pb.MAHJONG_VERB_DISCARD, tile)
        for key, tile in zip("kxy", choices.kongs, strict=False):
            yield self._offer_tile(key, pb.MAHJONG_VERB_KONG, tile)
        for verb, key in _CLAIM_KEYS.items():
            if choices.claim_tile and verb in choices.verbs:
                yield self.offer(key, term(pb.MahjongVerb, verb), pb.MahjongMove(verb=verb))

    def _offer_tile(
        self, key: str, verb: pb.MahjongVerb.ValueType, tile: pb.MahjongTile.ValueType
    ) -> Action:
        label = f"{term(pb.MahjongVerb, verb)} {tiles.chip(tile).plain}"
        return self.offer(key, label, pb.MahjongMove(verb=verb, tile=tile))

    def press(self, key: str) -> None:
        if key in ("left", "right") or pb.MAHJONG_VERB_SWAP in self.update.choices.verbs:
            self.selection.press(key)

    def controls_in_use(self) -> Iterator[str]:
        choices = self.update.choices
        if pb.MAHJONG_VERB_SWAP in choices.verbs:
            yield from ("controls_tiles", "controls_swap")
        elif choices.discards:
            yield "controls_tiles"
        if choices.ready_discards:
            yield "controls_making_ready"

    def _click(self, place: int) -> None:
        """A click on the tile that is already chosen throws it."""
        choices = self.update.choices
        if pb.MAHJONG_VERB_SWAP in choices.verbs:
            self.selection.toggle(place)
        elif choices.discards and place == self.selection.cursor:
            self.play(pb.MahjongMove(verb=pb.MAHJONG_VERB_DISCARD, tile=self.selection.hand[place]))
        else:
            self.selection.cursor = place

    def hint(self) -> None:
        choices = self.update.choices
        default = choices.default_move
        if default.verb == pb.MAHJONG_VERB_SWAP:
            self.selection.pick(default.tiles)
        elif default.verb == pb.MAHJONG_VERB_VOID:
            self.advice = say("hint_void", suit=term(pb.MahjongSuit, default.suit))
        elif default.verb == pb.MAHJONG_VERB_WIN:
            self.advice = say("hint_win", value=_worth(choices.win))
        elif choices.ready_discards:
            best = max(choices.ready_discards, key=lambda d: sum(w.unseen_count for w in d.waits))
            self._point_at(best.tile)
        elif choices.discards:
            self._point_at(min(choices.discards, key=self._usefulness))
        else:
            self.advice = say("hint_claim")

    def _usefulness(self, tile: int) -> tuple[int, int]:
        """Orders tiles for discarding: the shortest suit first, from its loneliest tile."""
        suit = [held for held in self.selection.hand if tiles.suit_of(held) == tiles.suit_of(tile)]
        has_all_suits = len(set(map(tiles.suit_of, self.selection.hand))) == 3
        company = sum(max(0, 3 - abs(held - tile)) for held in suit)
        return len(suit) if has_all_suits else 0, company

    def _point_at(self, tile: int) -> None:
        self.selection.cursor = self.selection.unpicked(lambda held: held == tile)[-1]

    def narrate(self, event: pb.MahjongEvent) -> Text | str | None:
        match event.WhichOneof("event"):
            case "offered" if not event.offered.added_to_pung:
                words = say("MAHJONG_VERB_DISCARD")
                return self._said(event.offered.seat, words, tiles.chip(event.offered.tile))
            case "melded":
                meld = event.melded.meld
                words = term(pb.MahjongMeldKind, meld.kind)
                return self._said(event.melded.seat, words, tiles.meld_chip(meld))
            case "won":
                words = f"{say('MAHJONG_VERB_WIN')} {_worth(event.won.value)}"
                return self._said(event.won.seat, words, tiles.chip(event.won.tile))
            case "swapped_tiles":
                return Text.assemble(say("swap_got"), tiles.in_line(event.swapped_tiles.received))
            case "paid":
                return self.payment(event.paid.transfer)
            case "wall_ended":
                return say("wall_ended")
        return None

    def _said(self, seat: int, words: str, shown: Text) -> Text:
        return Text.assemble(say("said", name=self.name(seat), what=words), " ", shown)

    def account(self) -> Iterator[Text | str]:
        for seat, public in enumerate(self.update.view.seats):
            hand = [tiles.in_line(public.shown_hand), *map(tiles.meld_chip, public.melds)]
            if public.HasField("win"):
                hand += Text("+"), tiles.chip(public.win.tile), Text(_worth(public.win.value))
            elif public.standing:
                hand.append(Text(term(pb.MahjongStanding, public.standing)))
            yield Text.assemble(self.name_column(seat), Text(" ").join(hand))
        for payment in self.update.view.payments:
            cause = term(pb.MahjongCause, payment.cause)
            if payment.handed_over_gold:
                cause += say("handed_over", gold=payment.handed_over_gold)
            yield f"{self.payment(payment.transfer)} · {cause}"


def _worth(value: pb.MahjongValue) -> str:
    parts = [term(pb.MahjongPattern, value.pattern)]
    if value.root_count:
        parts.append(say("roots", count=value.root_count))
    parts += (term(pb.MahjongBonus, bonus) for bonus in value.bonuses)
    return f"{' + '.join(parts)} ×{value.multiplier}" + (say("capped") if value.capped else "")

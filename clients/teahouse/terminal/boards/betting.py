"""Zha Jin Hua, Show Hand, Che Xuan, Niu Niu and Ma Gu."""

from collections.abc import Iterator
from functools import partial

from rich.text import Text
from textual.geometry import Region

from teahouse.terminal.action import Action
from teahouse.terminal.boards.board import Board
from teahouse.terminal.boards.dial import Dial
from teahouse.terminal.drawing import cards, palette
from teahouse.terminal.drawing.canvas import Canvas, below
from teahouse.terminal.drawing.ring import Spot, ring
from teahouse.terminal.texts import name_of, say, term
from teahouse.v1 import betting_pb2 as pb

# In the order of the buttons. Enter is always the plainest way to go on. LEAVE has no button,
# since standing up makes that move.
_VERB_KEYS = {
    pb.BETTING_VERB_CHECK: "enter",
    pb.BETTING_VERB_REST: "enter",
    pb.BETTING_VERB_CALL: "enter",
    pb.BETTING_VERB_BASKET: "enter",
    pb.BETTING_VERB_BET: "enter",
    pb.BETTING_VERB_SPLIT: "enter",
    pb.BETTING_VERB_SHOW: "s",
    pb.BETTING_VERB_LOOK: "l",
    pb.BETTING_VERB_RAISE: "r",
    pb.BETTING_VERB_ANTE: "r",
    pb.BETTING_VERB_GRAB: "g",
    pb.BETTING_VERB_COMPARE: "c",
    pb.BETTING_VERB_SHOW_HAND: "a",
    pb.BETTING_VERB_ALL_IN: "a",
    pb.BETTING_VERB_PASS: "p",
    pb.BETTING_VERB_FOLD: "f",
    pb.BETTING_VERB_RESIGN: "x",
}
_WITH_AMOUNT = {
    pb.BETTING_VERB_RAISE,
    pb.BETTING_VERB_BASKET,
    pb.BETTING_VERB_ANTE,
    pb.BETTING_VERB_BET,
}
_OUT = pb.BETTING_STATUS_FOLDED, pb.BETTING_STATUS_LEFT, pb.BETTING_STATUS_BEATEN


class BettingBoard(Board[pb.BettingUpdate, pb.BettingMove]):
    controls: tuple[str, ...] = ("controls_amount",)

    def begin_prompt(self) -> None:
        choices = self.update.choices
        rate_gold = self.update.table.rate_gold
        self.amount = Dial(choices.min_amount_gold, choices.max_amount_gold, rate_gold)
        self._choice = 0  # of the splits, or of the opponents

    def show(self, update: pb.BettingUpdate) -> None:
        super().show(update)
        # Another seat's leaving can change the range under one prompt.
        self.amount.least = update.choices.min_amount_gold
        self.amount.most = update.choices.max_amount_gold

    @property
    def _split(self) -> pb.BettingSplit | None:
        splits = self.update.choices.splits
        return splits[self._choice % len(splits)] if splits else None

    @property
    def _opponent(self) -> int | None:
        opponents = self.update.choices.opponents
        return opponents[self._choice % len(opponents)] if opponents else None

    def actions(self) -> Iterator[Action]:
        choices = self.update.choices
        costs = {
            pb.BETTING_VERB_CALL: choices.call_gold,
            pb.BETTING_VERB_RAISE: choices.raise_base_gold
            + choices.raise_factor * self.amount.value,
            pb.BETTING_VERB_COMPARE: choices.compare_gold,
            pb.BETTING_VERB_SHOW_HAND: choices.all_in_gold,
            pb.BETTING_VERB_ALL_IN: choices.all_in_gold,
        }
        for verb, key in _VERB_KEYS.items():
            if verb not in choices.verbs:
                continue
            move = pb.BettingMove(verb=verb)
            if verb in _WITH_AMOUNT:
                move.amount_gold = self.amount.value
            elif verb == pb.BETTING_VERB_COMPARE and self._opponent is not None:
                move.opponent = self._opponent
            elif verb == pb.BETTING_VERB_SPLIT and self._split:
                move.cards.extend(self._split.cards)
            elif verb == pb.BETTING_VERB_SHOW and not self._split:
                key = "enter"
            yield self.offer(key, _words(move, costs.get(verb, 0)), move)

    def press(self, key: str) -> None:
        if key in ("left", "right"):
            self._choose(self._choice + (1 if key == "right" else -1))
        else:
            self.amount.press({"up": "plus", "down": "minus"}.get(key, key))

    def controls_in_use(self) -> Iterator[str]:
        choices = self.update.choices
        if _WITH_AMOUNT.intersection(choices.verbs) and self.amount.least < self.amount.most:
            yield "controls_amount"
        if len(choices.splits) > 1:
            yield "controls_split"
        if len(choices.opponents) > 1:
            yield "controls_opponent"

    def _choose(self, choice: int) -> None:
        self._choice = choice

    def hint(self) -> None:
        self.begin_prompt()
        if self._split:
            self.advice = say("hint_split", hand=_hand_name(self._split.hand))
        else:
            self.advice = say(f"hint_{self.update.table.game_id}")

    def leaving_warning(self) -> str:
        choices = self.update.choices
        if pb.BETTING_VERB_LEAVE not in choices.verbs:
            return super().leaving_warning()
        gold, points = choices.leave_penalty_gold, choices.leave_penalty_points
        return say("leaving_costs" if gold or points else "leaving_folds", gold=gold, points=points)

    def draw(self, canvas: Canvas) -> None:
        view = self.update.view
        near_seat = self.seat or 0
        places = ring(canvas.area, len(view.seats), near_seat, near_lines=7)
        for seat, spot in places.others.items():
            self._draw_seat(canvas, spot, seat)
        lines = [Text(term(pb.BettingPhase, view.phase), palette.FAINT)]
        if view.pot_gold:
            lines.append(Text(say("pot", gold=view.pot_gold), f"bold {palette.GOLD}"))
        if view.unit_gold:
            lines.append(Text(say("unit", gold=view.unit_gold)))
        if view.cap_gold:
            lines.append(Text(say("cap", gold=view.cap_gold), palette.FAINT))
        for number, line in enumerate(lines, start=2):
            canvas.write(below(places.middle, number), line)
        if self.seat is None:
            self._draw_seat(canvas, Spot(below(places.near, 2), "center"), near_seat)
        else:
            self._draw_own(canvas, places.near, self.seat)

    def _draw_seat(self, canvas: Canvas, spot: Spot, seat: int) -> None:
        public = self.update.view.seats[seat]
        held = _shown_cards(public.shown_hand) or [
            *[cards.FACE_DOWN] * (public.card_count - len(public.face_up)),
            *public.face_up,
        ]
        lines = 2 if spot.area.height > 3 else 1
        canvas.write(spot.area, self._nameplate(seat), spot.align)
        if public.status in _OUT:
            held = []
        cards.draw_small(canvas, below(spot.area, 1, lines), held, spot.align)
        standing = self._standing(public, public.shown_hand)
        if seat == self._opponent:
            standing = Text.assemble((say("compare_target"), palette.IN_TURN), " ", standing)
        canvas.write(below(spot.area, 1 + lines * bool(held)), standing, spot.align)
        if seat in (opponents := list(self.update.choices.opponents)):
            canvas.on_click(spot.area, partial(self._choose, opponents.index(seat)))

    def _draw_own(self, canvas: Canvas, area: Region, seat: int) -> None:
        view, split = self.update.view, self._split
        public = view.seats[seat]
        held = [*view.cards] or [cards.FACE_DOWN] * public.card_count
        raised = [place for place, card in enumerate(held) if split and card in split.cards]
        for card, spot in zip(held, cards.draw_hand(canvas, area, held, raised), strict=True):
            canvas.on_click(spot, partial(self.press, "right"))
            if public.face_up and card not in public.face_up and not public.shown_hand.cards:
                canvas.write(below(spot, spot.height, 1), Text(say("hole_card"), palette.FAINT))
        standing = self._standing(public, split.hand if split else view.hand)
        canvas.write(below(area, 5), Text.assemble(self._nameplate(seat), "  ", standing))
        for verb in _WITH_AMOUNT.intersection(self.update.choices.verbs):
            self.amount.draw(canvas, below(area, 6), term(pb.BettingVerb, verb))
        if len(self.update.choices.splits) > 1:
            canvas.write(below(area, 6), Text(say("controls_split"), palette.FAINT))

    def _standing(self, public: pb.BettingSeat, hand: pb.BettingHand) -> Text:
        parts = [Text(_hand_name(hand), "bold")] if hand.kind else []
        if public.stake_gold or public.basket_gold:
            basket = f"/{public.basket_gold:,}" if public.basket_gold else ""
            parts.append(Text(f"● {public.stake_gold:,}{basket}", palette.GOLD))
        if public.status != pb.BETTING_STATUS_IN:
            parts.append(Text(f" {term(pb.BettingStatus, public.status)} ", palette.SPEECH))
        elif public.last_move.verb and self.update.table.playing:
            parts.append(Text(f" {term(pb.BettingVerb, public.last_move.verb)} ", palette.SPEECH))
        return Text(" ").join(parts)

    def _nameplate(self, seat: int) -> Text:
        view, playing = self.update.view, self.update.table.playing
        public = view.seats[seat]
        blind = playing and view.unit_gold and not public.looked and public.status not in _OUT
        return self.nameplate(
            seat,
            seat in view.waiting,
            say("banker") if view.HasField("banker") and view.banker == seat else "",
            say("dealer") if view.HasField("dealer") and view.dealer == seat else "",
            say("blind") if blind else "",
            staked_gold=public.stake_gold if playing else 0,
        )

    def narrate(self, event: pb.BettingEvent) -> Text | str | None:
        match event.WhichOneof("event"):
            case "anted":
                return say("anted", gold=event.anted.ante_gold)
            case "said":
                words = _words(event.said.move, event.said.staked_gold)
                return say("said", name=self.name(event.said.seat), what=words)
            case "compared":
                return self._comparison(event.compared)
            case "banker_chosen":
                return say("is_banker", name=self.name(event.banker_chosen.seat))
            case "shown":
                hand = _hand_name(event.shown.hand)
                return say("said", name=self.name(event.shown.seat), what=hand)
        return None

    def account(self) -> Iterator[Text | str]:
        view = self.update.view
        if view.HasField("banker"):
            yield say("is_banker", name=self.name(view.banker))
        for seat, public in enumerate(view.seats):
            hand = view.hand if seat == self.seat else public.shown_hand
            parts = cards.in_line(_shown_cards(hand)), self._standing(public, hand)
            name = self.name_column(seat)
            yield Text.assemble(name, Text(" ").join(part for part in parts if part))
        yield from map(self._comparison, view.comparisons)
        yield from map(self.payment, view.transfers)

    def _comparison(self, compared: pb.BettingComparison) -> str:
        return say(
            "compared",
            challenger=self.name(compared.challenger),
            opponent=self.name(compared.opponent),
            loser=self.name(compared.loser),
        )


class ComparingBoard(BettingBoard):
    controls = "controls_amount", "controls_opponent"


class SplittingBoard(BettingBoard):
    controls = "controls_amount", "controls_split"


def _words(move: pb.BettingMove, cost_gold: int) -> str:
    gold = move.amount_gold or cost_gold
    words = term(pb.BettingVerb, move.verb) + (f" {gold:,}" if gold else "")
    return say("costing", move=words, gold=cost_gold) if cost_gold not in (0, gold) else words


def _hand_name(hand: pb.BettingHand) -> str:
    return name_of(hand) + (f" ×{hand.multiplier}" if hand.multiplier > 1 else "")


def _shown_cards(hand: pb.BettingHand) -> list[int]:
    """Its head before its tail, and its set before the rest."""
    first = hand.head.cards or hand.scoring_set
    return sorted(hand.cards, key=lambda card: card not in first)

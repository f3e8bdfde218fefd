"""A round of Xuezhan: the opening, then turns and claims until one seat is left or no tile is."""

from collections import Counter

from teahouse.mahjong import prompts, refusals, views
from teahouse.mahjong.claims import Offer
from teahouse.mahjong.deal import Deal, redeal
from teahouse.mahjong.hands import ADDED_KONG, CONCEALED_KONG, DISCARD_KONG, PUNG_MELD, Hand, Meld
from teahouse.mahjong.moves import DISCARD, KONG, PASS, PUNG, SWAP, SWAP_SIZE, VOID, WIN, check_form
from teahouse.mahjong.patterns import Pricing
from teahouse.mahjong.payments import Account
from teahouse.mahjong.players import Player
from teahouse.mahjong.tiles import COPIES, Suit, Tile, Tiles, in_order, suit_of
from teahouse.mahjong.turns import Turn
from teahouse.mahjong.wall import Wall
from teahouse.rules.errors import move_not_allowed
from teahouse.rules.round import Round, Setup
from teahouse.rules.shuffle import Stream
from teahouse.v1 import mahjong_pb2 as pb

POINTS_FOR_A_WIN = 4


class XuezhanRound(Round[pb.MahjongMove, pb.MahjongEvent, pb.MahjongView, pb.MahjongChoices]):
    """Its steps are "swap", "void", "turn" and "claim"."""

    def __init__(self, setup: Setup[pb.MahjongOptions], deal: Deal) -> None:
        super().__init__(setup)
        self.options = setup.options
        self.deal = deal
        self.pricing = Pricing(setup.rate_gold, setup.options.max_multiplier)
        self.account = Account(self.stacks, self.pricing, setup.options)
        self.wall = Wall(deal.stock, deal.seats)
        self.players = [Player(seat, Hand(in_order(hand))) for seat, hand in enumerate(deal.hands)]
        self.turn = Turn(self.players[deal.first])
        self.offer: Offer | None = None  # the latest, kept so that a late claim can be explained
        self.next_first = deal.first
        self._payments_told = 0
        for seat, hand in enumerate(deal.hands):
            dealt = pb.MahjongDealt(seat=seat, tiles=map(Tile, hand))
            self.tell(pb.MahjongEvent(dealt=dealt), only=[seat])
        self._draw(self.turn.player)
        if self.options.swap_three:
            self.ask("swap", *range(deal.seats))
        else:
            self._after_swap()

    def play(self, seat: int, move: pb.MahjongMove, at_ms: int) -> None:
        check_form(move)
        player = self.players[seat]
        if player.win is not None:
            raise refusals.has_won(player)
        if self.step.name in ("swap", "void"):
            self._open(player, move)
        elif move.verb in (SWAP, VOID):
            raise move_not_allowed("play has begun, so there is no swap or void to choose")
        elif self.step.name == "turn" and player is self.turn.player:
            self._take_turn(player, move)
        else:
            self._answer(player, move)

    def view(self, seat: int | None) -> pb.MahjongView:
        return views.view(self, seat)

    def choices(self, seat: int) -> pb.MahjongChoices | None:
        return prompts.choices(self, self.players[seat]) if seat in self.step.waiting else None

    def default_move(self, seat: int, stream: Stream | None) -> pb.MahjongMove:
        return prompts.default_move(self, self.players[seat])

    def shown_answers(self) -> list[int]:
        return (self.offer.who_said(WIN) or self.offer.who_said(PUNG, KONG)) if self.offer else []

    def resample(self, seat: int | None, stream: Stream) -> Deal:
        return redeal(self.deal, self.players, self.wall, seat, stream)

    @property
    def open_offer(self) -> Offer | None:
        return self.offer if self.step.name == "claim" else None

    # The opening

    def _open(self, player: Player, move: pb.MahjongMove) -> None:
        if move.verb != (SWAP if self.step.name == "swap" else VOID):
            raise move_not_allowed(f"every seat must first choose its {self.step.name}")
        self.check_asked(player.seat)
        if move.verb == SWAP:
            self._choose_swap(player, in_order(move.tiles))
        else:
            self._name_void(player, move.suit)

    def _choose_swap(self, player: Player, tiles: Tiles) -> None:
        if len(tiles) != SWAP_SIZE or suit_of(tiles[0]) != suit_of(tiles[-1]):
            raise refusals.not_a_swap()
        if Counter(tiles) - Counter(player.hand.concealed):
            raise refusals.not_in_hand(player, tiles)
        player.given, player.hand = tiles, player.hand.minus(*tiles)
        self.step.waiting.remove(player.seat)
        if not self.step.waiting:
            self._pass_swaps_on()

    def _pass_swaps_on(self) -> None:
        offset = self.deal.swap_offset
        assert offset is not None
        self.tell(pb.MahjongEvent(swapped=pb.MahjongSwapped(offset=offset)))
        for player in self.players:
            player.received = self.players[player.seat - offset].given
            player.hand = player.hand.plus(*player.received)
            swap = pb.MahjongSwap(given=player.given, received=player.received)
            self.tell(pb.MahjongEvent(swapped_tiles=swap), only=[player.seat])
        self._after_swap()

    def _after_swap(self) -> None:
        if self.options.declare_void:
            self.ask("void", *range(self.deal.seats))
        else:
            self._start_turn(self.turn)

    def _name_void(self, player: Player, suit: Suit) -> None:
        player.void_suit = suit
        self.step.waiting.remove(player.seat)
        if not self.step.waiting:
            suits = [player.void_suit for player in self.players]
            self.tell(pb.MahjongEvent(voids_shown=pb.MahjongVoidsShown(suits=suits)))
            self._start_turn(self.turn)

    # A turn

    def _draw(self, player: Player, replacement: bool = False) -> Tile:
        place, tile = self.wall.drawn_count, self.wall.draw()
        player.hand = player.hand.plus(tile)
        player.draws.append(place)
        player.barred = False
        self.tell(pb.MahjongEvent(drew=pb.MahjongDrew(seat=player.seat, replacement=replacement)))
        seen = pb.MahjongDrewTile(tile=tile, stock_place=place)
        self.tell(pb.MahjongEvent(drew_tile=seen), only=[player.seat])
        return tile

    def _start_turn(self, turn: Turn) -> None:
        self.turn = turn
        if self.wall.in_last_tiles and turn.may_win:
            self._win_self_drawn(turn)
        else:
            self.ask("turn", turn.player.seat)

    def _take_turn(self, player: Player, move: pb.MahjongMove) -> None:
        if move.verb == DISCARD:
            self._discard(player, move.tile)
        elif self.turn.after_pung:
            raise move_not_allowed("after a pung a seat can only discard")
        elif move.verb == WIN and self.turn.may_win:
            self._win_self_drawn(self.turn)
        elif move.verb == WIN:
            raise refusals.of_win(player, player.hand)
        elif move.tile:
            self._kong_from_hand(player, move.tile)
        elif move.verb == PUNG and self.offer and self.offer.seat != player.seat:
            raise refusals.of_claim(player, move.verb, self.offer, self.wall)
        else:
            raise move_not_allowed(
                "there is no tile to claim: in its turn a seat says win, kong TILE or discard TILE"
            )

    def _discard(self, player: Player, tile: Tile) -> None:
        if tile not in player.may_discard():
            raise refusals.of_discard(player, tile)
        player.hand = player.hand.minus(tile)
        player.discards.append(tile)
        self._offer(Offer(player.seat, tile, after_kong=self.turn.after_kong))

    def _kong_from_hand(self, player: Player, tile: Tile) -> None:
        if tile not in self.turn.kongs(self.wall):
            raise refusals.of_own_kong(player, tile, self.wall)
        if player.hand.pung_of(tile):
            player.hand = player.hand.minus(tile)
            self._offer(Offer(player.seat, tile, added_to_pung=True))
        else:
            player.hand = player.hand.minus(*[tile] * COPIES)
            self._meld(player, Meld(CONCEALED_KONG, tile))

    def _meld(self, player: Player, meld: Meld) -> None:
        player.hand = player.hand.with_meld(meld)
        self.tell(
            pb.MahjongEvent(melded=pb.MahjongMelded(seat=player.seat, meld=meld.to_message()))
        )
        if meld.kind == PUNG_MELD:
            self._start_turn(Turn(player, after_pung=True))
            return
        kong = self.account.pay_for_kong(player.seat, meld, self._other_seats(player))
        self._tell_payments()
        self._start_turn(Turn(player, self._draw(player, replacement=True), after_kong=kong))

    # Claims

    def _offer(self, offer: Offer) -> None:
        self.offer = offer
        self.tell(pb.MahjongEvent(offered=offer.to_message()))
        offer.put_to(self._in_play_after(offer.seat), self.wall)
        if offer.is_decided:
            self._decide(offer)
        else:
            self.ask("claim", *offer.claims, secret=True)

    def _answer(self, player: Player, move: pb.MahjongMove) -> None:
        offer, seat = self.offer, player.seat
        if seat not in self.step.waiting:
            # Explained in the same words whether or not play has paused for somebody else.
            if offer and offer.seat != seat and not move.tile:
                raise refusals.of_claim(player, move.verb, offer, self.wall)
            self.check_asked(seat)
        assert offer is not None
        if move.tile:
            raise move_not_allowed("a claim is win, pung, kong or pass, and names no tile")
        if move.verb != PASS and move.verb not in offer.claims[seat]:
            raise refusals.of_claim(player, move.verb, offer, self.wall)
        offer.answers[seat] = move.verb
        if WIN in offer.claims[seat] and move.verb != WIN:
            player.barred = True
        self.step.waiting.remove(seat)
        if offer.is_decided:
            self._decide(offer)

    def _decide(self, offer: Offer) -> None:
        giver, tile = self.players[offer.seat], offer.tile
        if winners := offer.who_said(WIN):
            self._win_on(offer, winners)
        elif pung := offer.added_to_pung and giver.hand.pung_of(tile):
            self._meld(giver, pung._replace(kind=ADDED_KONG))
        elif takers := offer.who_said(PUNG, KONG):
            [taker] = (self.players[seat] for seat in takers)  # two pairs would be five tiles
            kind = PUNG_MELD if offer.answers[taker.seat] == PUNG else DISCARD_KONG
            meld = Meld(kind, giver.discards.pop(), giver.seat)
            taker.hand = taker.hand.minus(*meld.tiles[1:])
            self._meld(taker, meld)
        else:
            self._play_on_after(giver.seat)

    # Wins, and the end

    def _win_self_drawn(self, turn: Turn) -> None:
        player = turn.player
        tile = turn.drawn or player.hand.concealed[-1]
        value = self.pricing.value(player.hand, turn.bonuses(self.deal.first))
        win = pb.MahjongWin(seat=player.seat, tile=tile, value=value)
        player.hand = player.hand.minus(tile)
        self._leave_play([win])
        self.account.pay_for_self_drawn_win(win, self._other_seats(player), turn.after_kong)
        self._tell_payments()
        self._play_on_after(player.seat)

    def _win_on(self, offer: Offer, winners: list[int]) -> None:
        if not offer.added_to_pung:
            self.players[offer.seat].discards.pop()
        wins = [
            pb.MahjongWin(
                seat=seat,
                tile=offer.tile,
                from_seat=offer.seat,
                value=self.pricing.value(self.players[seat].hand.plus(offer.tile), offer.bonuses),
                tile_is_shared=seat != winners[0],
            )
            for seat in winners
        ]
        self._leave_play(wins)
        self.account.pay_for_discard(offer.seat, wins, offer.after_kong)
        self._tell_payments()
        self._play_on_after(winners[-1])

    def _leave_play(self, wins: list[pb.MahjongWin]) -> None:
        if all(player.win is None for player in self.players):
            self.next_first = wins[0].seat if len(wins) == 1 else wins[0].from_seat
        for win in wins:
            self.players[win.seat].win = win
            self.tell(pb.MahjongEvent(won=win))

    def _play_on_after(self, seat: int) -> None:
        in_play = [player for player in self.players if player.win is None]
        if len(in_play) > 1 and self.wall:
            player = self._in_play_after(seat)[0]
            self._start_turn(Turn(player, self._draw(player)))
            return
        if len(in_play) > 1:
            self._settle(in_play)
        self.finish([0 if player.win is None else POINTS_FOR_A_WIN for player in self.players])

    def _settle(self, in_play: list[Player]) -> None:
        for player in in_play:
            player.standing = player.final_standing()
        standings = [player.standing for player in self.players]
        self.tell(pb.MahjongEvent(wall_ended=pb.MahjongWallEnded(standings=standings)))
        self.account.settle_at_the_walls_end(in_play)
        self._tell_payments()

    def _in_play_after(self, seat: int) -> list[Player]:
        return [p for p in self.players[seat + 1 :] + self.players[:seat] if p.win is None]

    def _other_seats(self, player: Player) -> list[int]:
        return sorted(other.seat for other in self._in_play_after(player.seat))

    def _tell_payments(self) -> None:
        for payment in self.account.payments[self._payments_told :]:
            self.tell(pb.MahjongEvent(paid=payment))
        self._payments_told = len(self.account.payments)

"""What a seat that is being waited for may do, and what it does by default."""

from teahouse.mahjong.hands.tiles import SUITS, of_suit
from teahouse.mahjong.round.claims import Offer
from teahouse.mahjong.round.moves import DISCARD, KONG, PASS, SWAP, SWAP_SIZE, VOID, WIN
from teahouse.mahjong.round.seat_tiles import SeatTiles
from teahouse.mahjong.round.state import RoundState
from teahouse.mahjong.round.views import add_waits
from teahouse.mahjong.round.wins import claimed_value, self_drawn_value
from teahouse.v1 import mahjong_pb2 as pb


def choices(round_: RoundState, player: SeatTiles) -> pb.MahjongChoices:
    if round_.step.name == "turn":
        made = _turn_choices(round_, player)
    elif offer := round_.open_offer:
        made = _claim_choices(round_, player, offer)
    elif round_.step.name == "swap":
        made = pb.MahjongChoices(verbs=[SWAP], suits=player.suits_to_swap())
    else:
        made = pb.MahjongChoices(verbs=[VOID], suits=SUITS)
    made.default_move.CopyFrom(default_move(round_, player))
    return made


def default_move(round_: RoundState, player: SeatTiles) -> pb.MahjongMove:
    if round_.step.name == "swap":
        shortest = min(player.suits_to_swap(), key=player.count_of)
        return pb.MahjongMove(verb=SWAP, tiles=of_suit(player.hand.concealed, shortest)[:SWAP_SIZE])
    if round_.step.name == "void":
        return pb.MahjongMove(verb=VOID, suit=min(SUITS, key=player.count_of))
    if offer := round_.open_offer:
        return pb.MahjongMove(verb=WIN if WIN in offer.claims[player.seat] else PASS)
    if round_.turn.may_win:
        return pb.MahjongMove(verb=WIN)
    return pb.MahjongMove(verb=DISCARD, tile=round_.turn.default_discard)


def _claim_choices(round_: RoundState, player: SeatTiles, offer: Offer) -> pb.MahjongChoices:
    verbs = offer.claims[player.seat]
    made = pb.MahjongChoices(verbs=[*verbs, PASS], claim_tile=offer.tile)
    if WIN in verbs:
        made.win.CopyFrom(claimed_value(round_, offer, player))
    return made


def _turn_choices(round_: RoundState, player: SeatTiles) -> pb.MahjongChoices:
    turn, discards = round_.turn, sorted(set(player.may_discard()))
    made = pb.MahjongChoices(discards=discards)
    if turn.may_win:
        made.verbs.append(WIN)
        made.win.CopyFrom(self_drawn_value(round_, turn))
    if kongs := turn.kongs(round_.wall):
        made.verbs.append(KONG)
        made.kongs.extend(kongs)
    made.verbs.append(DISCARD)
    promising = player.hand.promising_discards()
    for tile in discards:
        if tile in promising and (waits := player.waits_with(player.hand.minus(tile))):
            add_waits(made.ready_discards.add(tile=tile), round_, player, waits)
    return made

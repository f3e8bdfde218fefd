"""Mahjong moves: their form, and those that a prompt offers."""

from itertools import combinations

from teahouse.mahjong.hands.tiles import ALL_TILES, SUITS, of_suit
from teahouse.rules.parsing.errors import malformed_move
from teahouse.rules.parsing.text import enum_word
from teahouse.v1 import mahjong_pb2 as pb

PASS = pb.MAHJONG_VERB_PASS
DISCARD = pb.MAHJONG_VERB_DISCARD
PUNG = pb.MAHJONG_VERB_PUNG
KONG = pb.MAHJONG_VERB_KONG
WIN = pb.MAHJONG_VERB_WIN
SWAP = pb.MAHJONG_VERB_SWAP
VOID = pb.MAHJONG_VERB_VOID

SWAP_SIZE = 3


def verb_word(verb: int) -> str:
    return enum_word(pb.MahjongVerb.DESCRIPTOR, verb)


def check_form(move: pb.MahjongMove) -> None:
    """Refuses what could be no move in any position."""
    verb = move.verb
    if verb not in (PASS, DISCARD, PUNG, KONG, WIN, SWAP, VOID):
        raise malformed_move("a move is a discard, pung, kong, win, pass, swap or void")
    tile, tiles, suit = move.tile, move.tiles, move.suit
    if verb != SWAP and tiles:
        raise malformed_move(f"a {verb_word(verb)} does not take the field tiles")
    if tile and verb not in (DISCARD, KONG):
        raise malformed_move(f"a {verb_word(verb)} does not take the field tile")
    if suit and verb != VOID:
        raise malformed_move(f"a {verb_word(verb)} does not take the field suit")
    if verb == DISCARD and not tile:
        raise malformed_move("a discard must name its tile")
    if verb == VOID and suit not in SUITS:
        raise malformed_move("a void must name one of the three suits")
    for named in [tile] if tile else tiles:
        if named not in ALL_TILES:
            raise malformed_move(f"no tile has the number {named}")


def offered_moves(view: pb.MahjongView, choices: pb.MahjongChoices) -> list[pb.MahjongMove]:
    if SWAP in choices.verbs:
        suits = [of_suit(tuple(view.hand), suit) for suit in choices.suits]
        swaps = {three for tiles in suits for three in combinations(tiles, SWAP_SIZE)}
        return [pb.MahjongMove(verb=SWAP, tiles=three) for three in sorted(swaps)]
    if VOID in choices.verbs:
        return [pb.MahjongMove(verb=VOID, suit=suit) for suit in choices.suits]
    return [
        *(pb.MahjongMove(verb=verb) for verb in choices.verbs if choices.claim_tile or verb == WIN),
        *(pb.MahjongMove(verb=KONG, tile=tile) for tile in choices.kongs),
        *(pb.MahjongMove(verb=DISCARD, tile=tile) for tile in choices.discards),
    ]

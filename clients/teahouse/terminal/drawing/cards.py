"""Playing cards, in three sizes: a chip in a line of text, small, and large."""

from collections.abc import Collection, Sequence

from rich.cells import set_cell_size
from rich.text import Text
from textual.geometry import Region

from teahouse.rules.cards import BIG_JOKER, RANK_NAMES, SMALL_JOKER, WILD, rank_of, suit_of
from teahouse.terminal.drawing import palette
from teahouse.terminal.drawing.canvas import Align, Canvas, aligned
from teahouse.terminal.texts import say
from teahouse.v1.cards_pb2 import Card

FACE_DOWN = Card.CARD_UNSPECIFIED

_SUIT_SIGNS = " ♦♣♥♠"
_BACK = "#8fb0e8 on #27478c"
_SUITLESS = {
    SMALL_JOKER: ("face_small_joker", palette.BLACK),
    BIG_JOKER: ("face_big_joker", palette.RED),
    WILD: ("face_wild", palette.PURPLE),
}


def rank_name(rank: int) -> str:
    if rank in _SUITLESS:
        return say(_SUITLESS[rank][0]).replace(" ", "")
    return RANK_NAMES[rank].replace("T", "10")


def chip(card: int, paper: str = palette.IVORY, with_suit: bool = True) -> Text:
    if card == FACE_DOWN:
        return Text("░░", _BACK)
    top, bottom, ink = _face(card)
    return Text(top + bottom * with_suit, f"{ink} on {paper}")


def in_line(cards: Sequence[int]) -> Text:
    return Text(" ").join(map(chip, cards))


def backs(count: int) -> Text:
    return Text.assemble(("▏" * count, _BACK), f" {count}" if count else "")


def draw_small(
    canvas: Canvas, area: Region, cards: Sequence[int], align: Align, paper: str = palette.IVORY
) -> None:
    """Draws small cards, or chips where there is no room for those."""
    width = 3 * len(cards)
    if area.height >= 2 and width <= area.width:
        for place, card in enumerate(cards):
            x = aligned(area, width, align) + 3 * place
            _draw_card(canvas, Region(x, area.y, 3, 2), card, paper)
    else:
        with_suit = 4 * len(cards) <= area.width * area.height
        chips = [chip(card, paper, with_suit) for card in cards]
        roomy = with_suit or width <= area.width * area.height
        canvas.flow(area, chips, align, gap=" " if roomy else "")


def draw_hand(
    canvas: Canvas, area: Region, cards: Sequence[int], raised: Collection[int] = ()
) -> list[Region]:
    """Draws a hand on four lines, the first for raised cards. Gives where each card is."""
    width = max(3, min(5, area.width // max(1, len(cards))))
    left = aligned(area, width * len(cards), "center")
    spots = [Region(left + width * place, area.y, width, 4) for place in range(len(cards))]
    for place, (card, spot) in enumerate(zip(cards, spots, strict=True)):
        up = place in raised
        face = Region(spot.x, spot.y + (not up), width, 3)
        _draw_card(canvas, face, card, palette.CHOSEN if up else palette.IVORY)
    return spots


def _draw_card(canvas: Canvas, area: Region, card: int, paper: str) -> None:
    if card == FACE_DOWN:
        for y in area.line_range:
            canvas.put(area.x, y, "▏" + "░" * (area.width - 1), _BACK)
        return
    top, bottom, ink = _face(card)
    for y, text in zip(area.line_range, (top, bottom, ""), strict=False):
        canvas.put(area.x, y, "▏", f"{palette.EDGE} on {paper}")
        canvas.put(area.x + 1, y, set_cell_size(text, area.width - 1), f"bold {ink} on {paper}")


def _face(card: int) -> tuple[str, str, str]:
    """Its upper and lower marks, and their colour."""
    if (rank := rank_of(card)) in _SUITLESS:
        key, ink = _SUITLESS[rank]
        top, bottom = say(key).split()
        return top, bottom, ink
    sign = _SUIT_SIGNS[suit_of(card)]
    return rank_name(rank), sign, palette.RED if sign in "♦♥" else palette.BLACK

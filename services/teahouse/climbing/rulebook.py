"""What a climbing game must say about its combinations, and how wild cards are read."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import product
from typing import ClassVar, NamedTuple, TypeAlias, cast

from teahouse.climbing.hands import Hand, in_order, rank_with, strength, strength_of_rank
from teahouse.rules.cards import RANK_NAMES, WILD, rank_of
from teahouse.rules.parsing.errors import Unreadable
from teahouse.rules.parsing.text import enum_word
from teahouse.v1.cards_pb2 import Card
from teahouse.v1.climbing_pb2 import ClimbingFactorKind, Combination, CombinationKind, WildUse

Kind: TypeAlias = CombinationKind.ValueType
Cards: TypeAlias = tuple[int, ...]
Wilds: TypeAlias = tuple[tuple[int, int], ...]  # each wild card, and the strength that it takes


class Pattern(NamedTuple):
    """A combination in strengths alone."""

    kind: Kind
    top: int  # the top strength of the main part
    strengths: tuple[int, ...]  # the main part, then the attached cards


class Play(NamedTuple):
    """A combination in cards."""

    kind: Kind
    top: int
    cards: Cards
    wilds: Wilds = ()


class Factor(NamedTuple):
    """Something that multiplies the round's payment, such as a bid or a bomb."""

    kind: ClimbingFactorKind.ValueType
    times: int


class Rulebook(ABC):
    """Says which cards make a play in one game, and which play beats which.

    It never changes, and equal ones hash alike, so its answers can be cached.
    """

    wild_cards: Cards
    stand_ins: ClassVar[range]  # the strengths that a wild card may take

    @abstractmethod
    def classify(self, strengths: Sequence[int]) -> Pattern | None:
        """The one combination, if any, that these strengths make with no card taken as wild."""

    @abstractmethod
    def beats(self, play: Play, last: Play) -> bool: ...

    @abstractmethod
    def hints(self, hand: Hand, last: Play | None = None) -> bytes:
        """A ClimbingChoices with every play that leads, or beats `last`; cheapest first."""

    @abstractmethod
    def factor(self, play: Play) -> Factor | None:
        """What the play multiplies the payment by."""

    @abstractmethod
    def why_none(self, cards: Sequence[int]) -> str:
        """The likeliest reason that these cards make no play."""

    def strands_the_wild(self, hand: Sequence[int], cards: Sequence[int]) -> bool:
        """Whether playing these cards would leave a wild card that may not be left alone."""
        return False

    def declared(self, cards: Sequence[int], uses: Iterable[WildUse]) -> dict[int, int]:
        """The strength that a move names for each of its wild cards."""
        named: dict[int, int] = {}
        for use in uses:
            if use.card not in self.wild_cards:
                wild = " and ".join(RANK_NAMES[rank_of(card)] for card in self.wild_cards)
                raise Unreadable(
                    f"only {wild} may stand for another card" if wild else "no card is wild here"
                )
            if use.card not in cards or use.card in named:
                raise Unreadable("a wild card that is given a rank must be in the play, once")
            if use.rank not in RANK_NAMES or use.rank == WILD:
                raise Unreadable("a wild card must stand for the rank of a real card")
            named[use.card] = strength_of_rank(use.rank)
        return named

    def readings(
        self, cards: Sequence[int], declared: Mapping[int, int], last: Play | None = None
    ) -> list[Play]:
        """One play for each kind and rank that the cards make. If any beat `last`, only those."""
        at_face_value = None if declared else _at_face_value(self, tuple(cards))
        found = [at_face_value] if at_face_value else []
        wild = [card for card in self.wild_cards if card in cards]
        if not 0 < len(wild) < len(cards):  # a wild card needs a natural one beside it
            return found
        natural = in_order(card for card in cards if card not in wild)
        plays = {play[:2]: play for play in found}
        for wilds in self._ways_to_read(wild, declared):
            pattern = self.classify([*map(strength, natural), *(taken for _, taken in wilds)])
            if pattern and pattern[:2] not in plays:
                plays[pattern[:2]] = lay_out(pattern, natural, wilds)
        beating = [play for play in plays.values() if last and self.beats(play, last)]
        return beating or list(plays.values())

    def _ways_to_read(self, wild: Sequence[int], declared: Mapping[int, int]) -> Iterator[Wilds]:
        uses = [
            [(card, taken) for taken in self.stand_ins if declared.get(card, taken) == taken]
            for card in wild
        ]
        return product(*uses)


@lru_cache(2**11)
def _at_face_value(rulebook: Rulebook, cards: Cards) -> Play | None:
    natural = in_order(cards)
    strengths = tuple(map(strength, natural))
    if (pattern := rulebook.classify(strengths)) is None:
        return None
    if pattern.strengths == strengths:
        return Play(pattern.kind, pattern.top, tuple(natural))
    return lay_out(pattern, natural, ())


def lay_out(pattern: Pattern, natural_in_order: Sequence[int], wilds: Wilds) -> Play:
    """Puts cards to a pattern. Each wild card comes after the natural ones of its strength."""
    kind, top, strengths = pattern
    taken = dict(wilds)
    cards = [*natural_in_order, *taken]
    cards.sort(key=lambda card: strengths.index(taken.get(card) or strength(card)))
    return Play(kind, top, tuple(cards), wilds)


def kind_word(kind: Kind) -> str:
    return enum_word(CombinationKind.DESCRIPTOR, kind)


def combination(play: Play) -> Combination:
    return Combination(
        kind=play.kind,
        rank=rank_with(play.top),
        cards=cast("Sequence[Card.ValueType]", play.cards),
        wilds=wild_uses(play.wilds),
    )


def wild_uses(wilds: Wilds) -> list[WildUse]:
    return [WildUse(card=Card.ValueType(card), rank=rank_with(taken)) for card, taken in wilds]

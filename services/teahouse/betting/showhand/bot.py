"""Bets by its chance at the showdown, against the cards that its rivals' betting suggests."""

from teahouse.betting.imagining import filled, holdings_to_choose_from, rivals, unseen_cards
from teahouse.betting.moves import CALL, CHECK, FOLD, RAISE, SHOW_HAND, amount_move
from teahouse.betting.showhand.hands import DECK, classify
from teahouse.rules.shuffle import RandomStream
from teahouse.v1.betting_pb2 import BettingChoices, BettingMove, BettingView

_HAND_SIZE = 5
_HANDS_IMAGINED = 120
# The bot bets or raises when its chance is this far from a fair share towards certainty.
_TO_BET = 0.2
_TO_RAISE = 0.45
_MARGIN_FOR_EACH_CARD = 0.035  # a call now invites more bets later
_BLUFF_ONE_IN = 5


def choose(view: BettingView, choices: BettingChoices, stream: RandomStream) -> BettingMove | None:
    if view.seat not in view.waiting:
        return None
    if CHECK in choices.verbs and RAISE not in choices.verbs:
        return BettingMove(verb=CHECK)
    chance, fair_share = _chance_to_win(view, stream), 1 / (1 + len(rivals(view)))
    edge = (chance - fair_share) / (1 - fair_share)
    opens = CHECK in choices.verbs and (edge >= _TO_BET or _bluffs(view, stream))
    if RAISE in choices.verbs and (opens or edge >= _TO_RAISE):
        # The size of the pot whatever it holds, so that the amount gives nothing away.
        wanted_gold = view.pot_gold + choices.call_gold
        if SHOW_HAND in choices.verbs and wanted_gold >= choices.max_amount_gold:
            return BettingMove(verb=SHOW_HAND)
        return amount_move(RAISE, wanted_gold, choices)
    if CHECK in choices.verbs:
        return BettingMove(verb=CHECK)
    odds = choices.call_gold / (view.pot_gold + choices.call_gold)
    margin = _MARGIN_FOR_EACH_CARD * (_HAND_SIZE - len(view.cards))
    return BettingMove(verb=CALL if chance >= odds + margin else FOLD)


def _bluffs(view: BettingView, stream: RandomStream) -> bool:
    """Whether to bluff, as it does now and then against one rival whose face-up cards are worse."""
    rival, *more = rivals(view)
    looks_better = classify(view.seats[view.seat].face_up) > classify(rival.face_up)
    return not more and looks_better and not stream.below(_BLUFF_ONE_IN)


def _chance_to_win(view: BettingView, stream: RandomStream) -> float:
    unseen, own_cards = unseen_cards(view, DECK), list(view.cards)
    others = [(rival, list(rival.face_up)) for rival in rivals(view)]
    hands_now = [{card: classify([card, *face_up]) for card in unseen} for _, face_up in others]
    deals, wins = _HANDS_IMAGINED // (1 + len(others)), 0
    for _ in range(deals):
        left, hands = list(unseen), []
        for (rival, face_up), hand_with in zip(others, hands_now, strict=True):
            tries = range(holdings_to_choose_from(rival, view, stream))
            face_down = max((stream.choice(left) for _ in tries), key=hand_with.__getitem__)
            left.remove(face_down)
            hands.append([face_down, *face_up])
        own = classify(filled(own_cards, _HAND_SIZE, left, stream))
        wins += all(own > classify(filled(hand, _HAND_SIZE, left, stream)) for hand in hands)
    return wins / deals

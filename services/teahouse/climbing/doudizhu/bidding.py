"""Choosing the landlord by bids of 1 to 3."""

from collections.abc import Sequence

from teahouse.climbing.doudizhu.round import DoudizhuRound
from teahouse.climbing.moves import BID, PASS
from teahouse.climbing.phase import Phase
from teahouse.climbing.rulebook import Factor
from teahouse.rules.parsing.errors import Refusal, malformed_move
from teahouse.v1 import climbing_pb2 as pb
from teahouse.v1.errors_pb2 import Reason

TOP_BID = 3


class Bidding(Phase[DoudizhuRound]):
    """Each seat bids or passes once, and the highest bidder becomes the landlord."""

    name = pb.CLIMBING_PHASE_BIDDING

    def open(self) -> None:
        self.highest = 0
        self.bidder: int | None = None
        self.round.ask("bid", self.round.position.first)

    def verbs(self) -> Sequence[pb.ClimbingVerb.ValueType]:
        return PASS, BID

    def choices(self, seat: int) -> pb.ClimbingChoices:
        return pb.ClimbingChoices(verbs=self.verbs(), bids=range(self.highest + 1, TOP_BID + 1))

    def hear(self, seat: int, move: pb.ClimbingMove) -> None:
        round_ = self.round
        if move.verb == BID:
            self._check(move.bid)
            self.highest, self.bidder = move.bid, seat
        round_.say(seat, move)
        if self.highest < TOP_BID and round_.after(seat) != round_.position.first:
            round_.ask("bid", round_.after(seat))
        elif self.bidder is None:
            round_.void()
        else:
            round_.make_landlord(self.bidder)
            round_.multiply(Factor(pb.CLIMBING_FACTOR_KIND_BID, self.highest), self.bidder)
            round_.next_phase()

    def _check(self, bid: int) -> None:
        if not 1 <= bid <= TOP_BID:
            raise malformed_move(f"a bid must be from 1 to {TOP_BID}, not {bid}")
        if bid <= (last := self.highest):
            raise Refusal(Reason.REASON_BID_TOO_LOW, f"a bid must be above {last}", last=last)

"""Checks each round's deal against the commitment that the player saw before giving its bytes."""

import secrets
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field

from teahouse.rules import shuffle
from teahouse.sdk.errors import ShuffleMismatch, TeahouseError
from teahouse.sdk.family import Sighting
from teahouse.v1.table_pb2 import Commitment, RoundResult, ShuffleProof, TableView


@dataclass
class Promise:
    """A commitment, and what the player has given and seen since."""

    commitment: Commitment
    after_round_id: str
    own_bytes: bytes = field(default_factory=lambda: secrets.token_bytes(shuffle.MAX_SEAT_BYTES))
    in_round_id: str = ""  # set when the bytes go with a move, for a draw that comes in play
    acknowledged: bool = False
    sightings: set[Sighting] = field(default_factory=set)

    def was_drawn_on(self, result: RoundResult) -> bool:
        """Whether the round's draw used the player's bytes, and so can be checked.

        Bytes that go with a move are not used if the round ends before its draw, or the move never
        landed.
        """
        taken = self.acknowledged or self.own_bytes in result.proof.seat_bytes
        return not self.in_round_id or (taken and not result.void)

    def check(self, proof: ShuffleProof, seat: int) -> None:
        if shuffle.commitment(proof.secret) != self.commitment.secret_hash:
            raise ShuffleMismatch("the secret is not the one that the table committed to")
        if proof.seat_bytes[seat : seat + 1] != [self.own_bytes]:
            raise ShuffleMismatch("the shuffle did not use this player's bytes")
        chance = shuffle.Chance(proof.secret, proof.seat_bytes)
        hands, stock = shuffle.deal(self.commitment.plan, chance)
        for sighting in self.sightings:
            source = Counter(stock if sighting.stock else ())
            for from_seat, hand in enumerate(hands):
                source.update(hand if from_seat in sighting.seats else ())
            placed = set(zip(sighting.places, sighting.pieces, strict=False))
            if Counter(sighting.pieces) - source or placed.difference(enumerate(stock)):
                raise ShuffleMismatch("what was dealt is not what the shuffle gives")


class ShuffleCheck:
    """Follows one table's updates, and checks each deal once its secret is shown."""

    def __init__(self) -> None:
        self.promise: Promise | None = None
        self.verified_round_ids: set[str] = set()
        self._sealed: dict[str, tuple[Promise, int]] = {}  # by round, with the player's seat

    def promise_for(self, table: TableView) -> Promise:
        """The promise for the table's commitment. Asking twice gives the same bytes."""
        shown = table.open_commitment if table.playing else table.next_commitment
        if self.promise and self.promise.commitment == shown:
            return self.promise
        commitment = Commitment.FromString(shown.SerializeToString())
        if table.playing:
            return Promise(commitment, "", in_round_id=table.round_id)
        return Promise(commitment, table.round_id)

    def watch(self, table: TableView, sightings: Iterable[Sighting]) -> None:
        promise = self.promise
        if promise is None or table.round_id == promise.after_round_id:
            return
        if promise.in_round_id not in ("", table.round_id):  # its result went by unseen
            self.promise = None
            return
        promise.sightings.update(sightings)
        if table.playing and table.HasField("seat"):
            return
        self.promise = None
        if not (table.HasField("seat") and promise.was_drawn_on(table.result)):
            return
        if table.result.proof.secret:
            self._check(table.round_id, promise, table.seat, table.result.proof)
        else:
            self._sealed[table.round_id] = promise, table.seat

    def check_sealed(self, round_id: str, proof: ShuffleProof) -> None:
        if round_id in self.verified_round_ids:
            return
        if round_id not in self._sealed:
            raise TeahouseError(f"this table saw no commitment for round {round_id}")
        self._check(round_id, *self._sealed[round_id], proof)
        del self._sealed[round_id]

    def _check(self, round_id: str, promise: Promise, seat: int, proof: ShuffleProof) -> None:
        try:
            promise.check(proof, seat)
        except ShuffleMismatch as mismatch:
            raise ShuffleMismatch(f"round {round_id}: {mismatch}") from None
        self.verified_round_ids.add(round_id)

"""Che Xuan's payments (尾大吃皮), which come out of stakes and never out of winnings."""

from collections.abc import Mapping, Sequence

from teahouse.betting.chexuan.halves import Split
from teahouse.rules.payments import Stacks, share
from teahouse.v1.table_pb2 import Transfer


def collecting_order(splits: Mapping[int, Split]) -> list[list[int]]:
    """Orders the seats by tail and then by head. Seats that are level in both are grouped."""
    return [
        [seat for seat in sorted(splits) if splits[seat] == split]
        for split in sorted(set(splits.values()), reverse=True)
    ]


class StakesLeft:
    """What is left of each seat's stake as the winners collect from it in turn."""

    def __init__(self, stacks: Stacks, stakes_gold: Sequence[int]) -> None:
        self._stacks = stacks
        self._stakes_gold = stakes_gold
        self._left_gold = list(stakes_gold)

    def pay(self, payer: int, collectors: Sequence[int]) -> list[Transfer]:
        """Pays from one stake. Each collector is owed the lesser of its own and the payer's."""
        owed = {seat: min(self._stakes_gold[seat], self._stakes_gold[payer]) for seat in collectors}
        paid_gold = min(sum(owed.values()), self._left_gold[payer])
        self._left_gold[payer] -= paid_gold
        shares = share(paid_gold, owed)
        self._stacks.pay(payer, shares)
        return [
            Transfer(from_seat=payer, to_seat=seat, owed_gold=owed[seat], paid_gold=gold)
            for seat, gold in shares.items()
        ]

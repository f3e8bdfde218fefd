"""Gold moving between stacks during a round."""

from collections.abc import Mapping, Sequence

from teahouse.v1.table_pb2 import Transfer

# Far enough below 2**63 that the sum of a hundred such amounts is safe.
MAX_GOLD = 10**15
MAX_CHANGE_GOLD = 10**12  # in one grant, take, credit or debit


def share(amount: int, weights: Mapping[int, int]) -> dict[int, int]:
    """Divides an amount in proportion to the seats' weights.

    Shares are rounded down, and what is left goes out a coin at a time, lowest seat first.
    """
    creditors = sorted(seat for seat, weight in weights.items() if weight > 0)
    total = sum(weights[seat] for seat in creditors)
    shares = {seat: amount * weights[seat] // total for seat in creditors}
    for seat in creditors[: amount - sum(shares.values())]:
        shares[seat] += 1
    return shares


class Stacks:
    """Each seat's gold, which never goes below 0."""

    def __init__(self, gold: Sequence[int]) -> None:
        self.at_start = list(gold)
        self.gold = list(gold)

    def add_seat(self, gold: int) -> None:
        self.at_start.append(gold)
        self.gold.append(gold)

    def pay(self, payer: int, owed: Mapping[int, int]) -> list[Transfer]:
        """One payment, which its creditors share if the payer is short."""
        paid = share(min(sum(owed.values()), self.gold[payer]), owed)
        return [self._move(payer, seat, owed[seat], gold) for seat, gold in paid.items()]

    def pay_house(self, payer: int, owed: int) -> Transfer:
        return self._move(payer, None, owed, min(owed, self.gold[payer]))

    def house_pays(self, seat: int, gold: int) -> Transfer:
        return self._move(None, seat, gold, gold)

    def changes(self) -> tuple[int, ...]:
        return tuple(now - before for now, before in zip(self.gold, self.at_start, strict=True))

    def _move(self, payer: int | None, payee: int | None, owed: int, paid: int) -> Transfer:
        assert 0 <= paid <= owed
        if payer is not None:
            self.gold[payer] -= paid
        if payee is not None:
            self.gold[payee] += paid
        # Multipliers can take a debt past what the field holds; no stack could pay it anyway.
        shown = min(owed, 2**63 - 1)
        return Transfer(from_seat=payer, to_seat=payee, owed_gold=shown, paid_gold=paid)


def narrate_transfer(transfer: Transfer) -> str:
    payer = f"Seat {transfer.from_seat}" if transfer.HasField("from_seat") else "The house"
    payee = f"seat {transfer.to_seat}" if transfer.HasField("to_seat") else "the house"
    short = f" of the {transfer.owed_gold} owed" if transfer.paid_gold < transfer.owed_gold else ""
    return f"{payer} pays {payee} {transfer.paid_gold} gold{short}"

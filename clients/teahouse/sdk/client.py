"""One player's client."""

from teahouse.sdk.accounts import AccountCalls
from teahouse.sdk.history import HistoryCalls
from teahouse.sdk.private_tables import PrivateTableCalls
from teahouse.sdk.ranking import RankingCalls
from teahouse.sdk.tables import TableCalls
from teahouse.sdk.wallet import WalletCalls


class Client(AccountCalls, PrivateTableCalls, TableCalls, WalletCalls, RankingCalls, HistoryCalls):
    """It refreshes its token, and retries for `retry_seconds` before raising Unreachable.

    `routes` is for a hall with no gateway: the address of each service, by name, that is not at
    `address`.
    """

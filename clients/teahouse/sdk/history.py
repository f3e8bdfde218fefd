"""The player's finished rounds."""

from teahouse.sdk.base import ClientBase


class HistoryCalls(ClientBase):
    pass

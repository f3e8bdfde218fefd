"""What a replica keeps so that it can take back an entry that was folded in and not stored."""

import pickle

from teahouse.internal.v1.log_pb2 import Entry
from teahouse.rules.game import Family
from teahouse.table.model.entry_list import EntryList
from teahouse.table.model.state import TableState, is_checkpoint

# More than an ordinary round has, so that only a long one pays for being saved.
MOST_TO_REFOLD = 300


class Savepoint:
    """A recent state, and the entries that have been stored since."""

    def __init__(self, family: Family) -> None:
        self._family = family
        self._saved: bytes | None = None  # None while the entries start at a checkpoint
        self._entries = EntryList()
        self._save_at = MOST_TO_REFOLD

    def add(self, entry: Entry) -> None:
        if is_checkpoint(entry):
            self._saved, self._entries, self._save_at = None, EntryList(), MOST_TO_REFOLD
        self._entries.append(entry)

    def move_up(self, state: TableState) -> None:
        """`state` is the fold of all that has been added."""
        if len(self._entries) < self._save_at:
            return
        try:
            self._saved, self._entries = pickle.dumps(state), EntryList()
        except (pickle.PicklingError, AttributeError, TypeError):
            self._save_at *= 2  # rules that are not plain data can still be folded again

    def restored(self) -> TableState:
        state: TableState = pickle.loads(self._saved) if self._saved else TableState(self._family)
        state.family = self._family
        for entry in self._entries:
            state.apply(entry, stored=True)
        return state

"""What a replica keeps so that it can take back an entry that was folded in and not stored."""

import pickle

from teahouse.internal.v1.log_pb2 import Entry
from teahouse.rules.game import Family
from teahouse.table.model.entry_list import EntryList
from teahouse.table.model.state import TableState, is_checkpoint

# The state is saved after this many entries. An ordinary round has fewer, and so is never saved.
MAX_TO_REFOLD = 300


class Savepoint:
    """A recent state, and the entries that have been stored since."""

    def __init__(self, family: Family) -> None:
        self._family = family
        self._saved: bytes | None = None  # None while the entries start at a checkpoint
        self._entries = EntryList()
        self._save_at = MAX_TO_REFOLD

    def add(self, entry: Entry) -> None:
        if is_checkpoint(entry):
            self._saved, self._entries, self._save_at = None, EntryList(), MAX_TO_REFOLD
        self._entries.append(entry)

    def move_up(self, state: TableState) -> None:
        """Saves `state` if enough entries have gathered. It must be the fold of all of them."""
        if len(self._entries) < self._save_at:
            return
        try:
            self._saved, self._entries = pickle.dumps(state), EntryList()
        except (pickle.PicklingError, AttributeError, TypeError):
            self._save_at *= 2  # Rules that can't be pickled are folded from further back.

    def restored(self) -> TableState:
        state: TableState = pickle.loads(self._saved) if self._saved else TableState(self._family)
        state.family = self._family
        for entry in self._entries:
            state.apply(entry, stored=True)
        return state

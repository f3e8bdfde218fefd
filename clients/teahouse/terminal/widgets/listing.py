"""A table of rows whose cells are text, never markup."""

from collections.abc import Iterable, Sequence
from datetime import UTC

from google.protobuf.timestamp_pb2 import Timestamp
from rich.text import Text
from textual.widgets import DataTable

from teahouse.terminal.drawing import palette
from teahouse.terminal.texts import say

Value = str | int | Text


class Listing(DataTable[Text]):
    """A Textual table that is filled with plain text."""

    def __init__(self, id: str) -> None:
        super().__init__(id=id, cursor_type="row")

    def show(self, heading_keys: Sequence[str], rows: Iterable[Sequence[Value]]) -> None:
        """Replaces the rows, and leaves the cursor where it was."""
        cells = [[_cell(value) for value in row] for row in rows]
        cursor, scrolled = self.cursor_row, self.scroll_y
        self.clear(columns=True)
        for column, key in enumerate(heading_keys):
            heading = Text(say(key), justify=cells[0][column].justify if cells else None)
            # Textual measures only when idle, and keeps any cells that it has cut short before.
            width = max(cell.cell_len for cell in (heading, *(row[column] for row in cells)))
            self.add_column(heading, width=width)
        self.add_rows(cells)
        self.scroll_y = scrolled
        self.move_cursor(row=cursor)


def change(amount: int) -> Text:
    return Text(f"{amount:+,}" if amount else "0", palette.gain_or_loss(amount), justify="right")


def local_time(time: Timestamp) -> str:
    return f"{time.ToDatetime(UTC).astimezone():%m-%d %H:%M}"


def _cell(value: Value) -> Text:
    if isinstance(value, int):
        return Text(f"{value:,}", justify="right")
    return Text(value) if isinstance(value, str) else value

import pytest
from textual.app import App

from teahouse.terminal.widgets.listing import Listing

pytestmark = pytest.mark.terminal


async def test_a_frame_that_is_drawn_at_once_has_whole_cells():
    async with App().run_test() as pilot:
        await pilot.app.mount(listing := Listing("rounds"))
        await pilot.pause(0)
        listing.show(("when", "game"), [("12-25 16:34", "成都斗地主")])
        assert listing.render_line(1).text.split() == ["12-25", "16:34", "成都斗地主"]

import pytest

from teahouse.internal.v1.log_pb2 import Entry
from teahouse.platform.base.clock import now_ms
from teahouse.platform.base.idle import IdleWatch
from teahouse.rules.parsing.errors import Refusal
from teahouse.table.model.request_ids import KEPT_AT_A_DEAL
from teahouse.table.model.state import TableState
from teahouse.table.replica.send_queue import SendQueue
from teahouse.table.views.updates import Feed
from teahouse.v1.table_pb2 import Leave, TableAction
from tests.table.test_state import bidding
from tests.table.toy import bid

LEAVE = {"table": TableAction(leave=Leave())}


def after_a_bid():
    """Gives the table, and the request."""
    table = bidding(500, 500)
    first = {"request_id": "x", "move": bid(1), "prompt_id": table.latest(1).prompt.id}
    table.request(1, **first)
    return table, first


def deal_again_and_reload(table, edit=lambda dealt: None):
    table.request(2, move=bid(1))
    table.do_due_jobs()
    table.deal()
    edit(table.entries[-1].dealt)
    table.state = TableState(table.state.family)
    table.state.apply(table.entries[-1], stored=True)


@pytest.mark.parametrize("reloaded", [False, True])
@pytest.mark.parametrize("change", [{"move": None, **LEAVE}, {"move": bid(2)}, {"prompt_id": 99}])
def test_only_the_same_request_is_a_repeat(change, reloaded):
    table, first = after_a_bid()
    if reloaded:
        deal_again_and_reload(table)
    count = len(table.entries)
    with pytest.raises(Refusal) as refused:
        table.request(1, **first | change)
    assert refused.value.reason_name == "REQUEST_ID_REUSED"
    table.request(1, **first)
    assert len(table.entries) == count


def test_each_player_has_its_own_ids():
    table, _ = after_a_bid()
    table.request(2, request_id="x", **LEAVE)
    assert table.entries[-1].HasField("leave")


def test_an_id_that_has_been_forgotten_is_carried_out_as_new():
    table, _ = after_a_bid()
    for _ in range(KEPT_AT_A_DEAL):
        table.set_auto_play(1, False)
    deal_again_and_reload(table)
    assert len(table.state.snapshot().sitters[0].past_requests) == KEPT_AT_A_DEAL
    table.request(1, request_id="x", **LEAVE)
    assert table.entries[-1].HasField("leave")


def test_a_repeat_is_known_in_a_log_that_kept_only_the_id():
    def as_released(dealt):
        dealt.snapshot.sitters[0].ClearField("past_requests")
        dealt.snapshot.sitters[0].last_request_id = "x"

    table, first = after_a_bid()
    deal_again_and_reload(table, as_released)
    table.request(1, **first)
    assert table.entries[-1].HasField("dealt")


async def test_catching_up_with_the_first_request_does_not_acknowledge_another_with_its_id():
    queue = SendQueue(Feed(1), None, IdleWatch(3, SendQueue.beat), 0, now_ms)
    queue.unanswered_request_id, queue.unanswered_digest = "x", 7
    assert queue.is_waiting_for(Entry(arrival=1, request_id="x", request_digest=7))
    assert not queue.is_waiting_for(Entry(arrival=1, request_id="x", request_digest=8))

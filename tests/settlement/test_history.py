import pytest

from teahouse.internal.v1.notices_pb2 import TableClosed
from teahouse.platform.base.clock import now_ms
from teahouse.rules.parsing.errors import Refusal
from teahouse.settlement.history import clean_up, round_reports, rounds
from teahouse.v1.history_admin_pb2 import ListReportsRequest, ResolveReportRequest
from teahouse.v1.history_pb2 import REPORT_KIND_DEAL, ReportRoundRequest

pytestmark = pytest.mark.sql


async def play(books, count=1, **more):
    for _ in range(count):
        await books.play({1: 10, 2: -10}, {1: 1}, fee=2, archive=b"kept", **more)


@pytest.fixture
async def seated(books):
    await books.sit(1, 2, 3)
    return books


async def listed(books, player_id):
    found, token = await books.transact(rounds.page, player_id, 2, "")
    while token:
        more, token = await books.transact(rounds.page, player_id, 2, token)
        assert more
        found += more
    return found


async def report(books, round_id="t-1", player_id="ann", **fields):
    fields = {"request_id": "r1", "kind": REPORT_KIND_DEAL, "text": "rigged", **fields}
    request = ReportRoundRequest(round_id=round_id, **fields)
    return await books.transact(round_reports.add, player_id, request)


async def resolve(books, report_id, reason="checked", operator="op"):
    request = ResolveReportRequest(report_id=report_id, reason=reason)
    return await books.transact(round_reports.resolve, operator, request)


async def refused(call):
    with pytest.raises(Refusal) as caught:
        await call
    return caught.value.reason_name


async def test_a_history_has_the_players_own_rounds_newest_first_with_its_fee(seated):
    await play(seated, 3)
    await seated.play({2: 5, 3: -5})
    await play(seated, for_score=True)
    found = await listed(seated, "ann")
    assert [round_.id for round_ in found] == ["t-5", "t-3", "t-2", "t-1"]
    assert [round_.for_score for round_ in found] == [True, False, False, False]
    share = found[-1].share
    assert (share.player_id, share.gold, share.points, share.fee_gold) == ("ann", 10, 1, 2)
    assert [round_.HasField("share") for round_ in await listed(seated, None)] == [False] * 5
    _, anns_token = await seated.transact(rounds.page, "ann", 1, "")
    assert await refused(seated.transact(rounds.page, "bo", 1, anns_token)) == "INVALID_FIELD"


async def test_a_round_is_not_found_for_one_who_did_not_sit_in_it(seated):
    await play(seated)
    for find in rounds.one, rounds.with_archive:
        assert await refused(seated.transact(find, "t-1", "cy")) == "ROUND_NOT_FOUND"
        assert await refused(seated.transact(find, "t-1", "")) == "INVALID_FIELD"
        assert await refused(seated.transact(find, "t\x00' OR 1", "ann")) == "INVALID_FIELD"
    assert await refused(report(seated, player_id="cy")) == "ROUND_NOT_FOUND"


async def test_a_round_is_sealed_until_its_table_closes(seated):
    await play(seated, sealed=True)
    assert (await seated.transact(rounds.one, "t-1", "ann")).sealed
    await seated.notify(2, table_closed=TableClosed())
    assert not (await seated.transact(rounds.one, "t-1", "ann")).sealed


async def test_only_a_deleted_player_is_renamed(seated):
    await play(seated)
    await seated.tell("ann")
    await seated.tell("bo", deleted=True)
    kept = await seated.transact(rounds.with_archive, "t-1", "ann")
    assert (kept.arrival, kept.archive, list(kept.new_names)) == (1, b"kept", ["bo"])


async def test_a_report_is_made_once_and_dealt_with_once(seated):
    await play(seated)
    text = "发牌有问题'); DROP TABLE rounds; --"
    report_id = await report(seated, text=text)
    assert await report(seated, text=text) == report_id
    assert await refused(report(seated, text="other")) == "REQUEST_ID_REUSED"
    [made] = (await seated.transact(round_reports.page, ListReportsRequest())).reports
    assert (made.id, made.text, made.HasField("resolve_time")) == (report_id, text, False)

    assert await refused(resolve(seated, report_id, reason=" ")) == "INVALID_FIELD"
    assert await refused(resolve(seated, "none")) == "REPORT_NOT_FOUND"
    resolved = await resolve(seated, report_id)
    assert (resolved.resolved_by, resolved.resolution) == ("op", "checked")
    assert await resolve(seated, report_id, "again", "other") == resolved
    assert await seated.count("operator_actions") == 1
    assert not (await seated.transact(round_reports.page, ListReportsRequest())).reports
    every = await seated.transact(round_reports.page, ListReportsRequest(include_resolved=True))
    assert list(every.reports) == [resolved]


async def test_bad_reports_and_floods_of_them_are_refused(seated, calendar):
    await play(seated)
    for bad in (
        {"kind": 0},
        {"kind": 99},
        {"text": "x" * 501},
        {"text": "a\x1b"},
        {"request_id": ""},
    ):
        assert await refused(report(seated, **bad)) == "INVALID_FIELD"
    for number in range(round_reports.MAX_IN_A_DAY):
        await report(seated, request_id=f"r{number}", text="")
    assert await refused(report(seated, request_id="more")) == "RATE_LIMITED"
    assert await report(seated, request_id="r0", text="")
    calendar.day = 1
    assert await report(seated, request_id="more")


async def test_old_rounds_go_in_batches_but_not_a_disputed_one_nor_the_ledger(
    seated, calendar, monkeypatch
):
    monkeypatch.setattr(clean_up, "ROUNDS_AT_A_TIME", 2)
    await play(seated, 4)
    open_report = await report(seated, "t-1")
    await resolve(seated, await report(seated, "t-2", request_id="r2"))
    calendar.day = 1
    await play(seated)
    entries, lines = await seated.count("ledger_entries"), await seated.lines(1)

    assert [await seated.transact(clean_up.delete_some, now_ms()) for _ in range(3)] == [2, 1, 0]
    assert [round_.id for round_ in await listed(seated, "ann")] == ["t-5", "t-1"]
    await resolve(seated, open_report)
    assert await seated.transact(clean_up.delete_some, now_ms()) == 1
    left = [await seated.count(f"round_{kind}") for kind in ("archives", "shares", "reports")]
    assert left == [1, 2, 0]
    assert (await seated.count("ledger_entries"), await seated.lines(1)) == (entries, lines)
    assert (await seated.audited()).rounds_settled == 5
    # A result that is delivered again does not bring its round back, or pay twice.
    await seated.result(1, {1: 10, 2: -10}, {1: 1}, fee=2)
    assert (await seated.count("rounds"), await seated.lines(1)) == (1, lines)

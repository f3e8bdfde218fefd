import grpc
import pytest

from teahouse.platform.auth.tokens import OPERATOR, PLAYER, Signer, new_signing_key
from teahouse.sdk import Operator, Refused
from teahouse.sdk.errors import from_status
from teahouse.v1 import accounts_pb2 as pb
from teahouse.v1.accounts_pb2_grpc import AccountServiceStub
from teahouse.v1.errors_pb2 import Reason
from teahouse.v1.lobby_pb2 import GetPlaceRequest
from teahouse.v1.lobby_pb2_grpc import LobbyServiceStub

pytestmark = pytest.mark.sql

BUILD = pb.ClientBuild(platform="test")


@pytest.fixture
async def hall(new_hall):
    hall = new_hall(min_builds={"iOS": 12})
    await hall.run_all()
    hall.channel = await hall.enter_async_context(
        grpc.aio.insecure_channel(hall.addresses["matchmaking"])
    )
    return hall


async def failure(call):
    try:
        await call
    except grpc.aio.AioRpcError as error:
        return error.code(), from_status(error).reason
    return None


def get_place(hall, token):
    metadata = [("authorization", f"Bearer {token}")] if token else []
    return LobbyServiceStub(hall.channel).GetPlace(GetPlaceRequest(), metadata=metadata)


async def test_a_device_secret_is_always_the_same_guest_with_its_starting_gold_once(hall):
    first = await hall.guest()
    again = await hall.guest(secret=first.secret)
    assert again.player == first.player != (await hall.guest()).player
    assert (await first.wallet()).available_gold == (await again.wallet()).available_gold == 10_000


async def test_a_short_secret_and_an_old_build_are_refused(hall):
    with pytest.raises(Refused) as short:
        await hall.guest(secret="short")
    assert short.value.parameters == {"field": "device_secret"}
    with pytest.raises(Refused) as old:
        await hall.guest(platform="ios", build=11)
    assert old.value.reason == Reason.REASON_UPGRADE_REQUIRED
    assert old.value.parameters == {"platform": "ios", "min_build": "12"}
    assert (await hall.guest(platform="ios", build=12)).player.id


async def test_each_kind_of_bad_token_has_its_own_reason(hall):
    player_id = (await hall.guest()).player.id
    unauthenticated, denied = grpc.StatusCode.UNAUTHENTICATED, grpc.StatusCode.PERMISSION_DENIED
    forged = Signer(new_signing_key()).sign(player_id, PLAYER, 60)
    for token, expected in [
        (hall.signer.sign(player_id, PLAYER, 60), None),
        ("", (unauthenticated, Reason.REASON_TOKEN_MISSING)),
        ("nonsense", (unauthenticated, Reason.REASON_TOKEN_INVALID)),
        (forged, (unauthenticated, Reason.REASON_TOKEN_INVALID)),
        (hall.signer.sign(player_id, PLAYER, -5), (unauthenticated, Reason.REASON_TOKEN_EXPIRED)),
        (hall.signer.sign(player_id, OPERATOR, 60), (denied, Reason.REASON_SCOPE_MISSING)),
    ]:
        assert await failure(get_place(hall, token)) == expected


async def test_a_player_may_not_audit(hall):
    async with Operator(hall.addresses["settlement"], hall.signer.sign("p", PLAYER, 60)) as player:
        with pytest.raises(Refused) as refused:
            await player.audit()
    assert refused.value.reason == Reason.REASON_SCOPE_MISSING


async def test_a_refresh_token_works_until_its_successor_is_used(hall):
    accounts = AccountServiceStub(hall.channel)

    async def refresh(token):
        request = pb.RefreshTokensRequest(refresh_token=token, client=BUILD)
        return (await accounts.RefreshTokens(request)).tokens.refresh_token

    signed_in = await accounts.SignInGuest(
        pb.SignInGuestRequest(device_secret="s" * 16, client=BUILD)
    )
    first = signed_in.tokens.refresh_token
    lost_on_the_way, second = await refresh(first), await refresh(first)
    await refresh(second)
    for retired in first, lost_on_the_way:
        assert (await failure(refresh(retired)))[1] == Reason.REASON_REFRESH_TOKEN_INVALID
    assert await refresh(second)


async def test_a_token_that_is_still_good_is_used_while_it_cannot_be_refreshed(new_hall):
    hall = new_hall()
    await hall.run_all()
    client = await hall.guest()
    await hall.stop("matchmaking")
    client._session._refresh_at = 0
    assert (await client.wallet()).available_gold == 10_000

"""The production overlay: applied to an API server, and its commands run as processes."""

import asyncio
import json
import re
import shutil
import signal
from contextlib import AsyncExitStack
from copy import deepcopy

import pytest
from grpc import insecure_channel
from grpc_reflection.v1alpha.proto_reflection_descriptor_database import (
    ProtoReflectionDescriptorDatabase,
)

from teahouse.cli.base.catalog import service_names
from teahouse.platform.nats.subjects import LOG_STREAM
from teahouse.sdk import Client, new_device_secret
from tests.deploy.loopback import Loopback, hurry
from tests.deploy.manifests import Manifests, render
from tests.deploy.routing import public_services
from tests.deploy.tools import DEPLOY, ROOT, TOOLS, documented_commands, run
from tests.support.players import BID_3, deal, in_turn, leave_all, move, play_to_the_end, seat_all
from tests.support.waiting import eventually
from tests.support.web import get

pytestmark = pytest.mark.deploy

GATEWAY = "teahouse-gateway-0"
NATS = [f"teahouse-nats-{index}" for index in range(3)]
SERVICES = [f"teahouse-{name}-0" for name in service_names()]
CLIMBING = ["teahouse-climbing-0", "teahouse-climbing-1"]
SECOND_REPLICAS = ["teahouse-matchmaking-1", "teahouse-settlement-1", "teahouse-climbing-1"]


@pytest.fixture(scope="module")
def production(api_server, database_url, tmp_path_factory):
    """With the Secrets that the documented commands make."""
    folder = tmp_path_factory.mktemp("certificate")
    certificate = "req -x509 -nodes -newkey rsa:2048 -subj /CN=test -keyout key -out cert"
    run("openssl", *certificate.split(), cwd=folder)
    given = {"DATABASE_URL": database_url, "CERT_FILE": folder / "cert", "KEY_FILE": folder / "key"}
    commands = documented_commands("create secret")
    run("bash", "-euo", "pipefail", "-c", commands, env=api_server.env | given, cwd=ROOT)
    manifests = render(DEPLOY / "overlays/production")
    assert not manifests.all("Secret")
    api_server.install(manifests)
    return Manifests(manifests.objects + api_server.secrets())


@pytest.fixture(scope="module")
def hall(production, tmp_path_factory):
    """The dev overlay's nginx stands in for the Gateway."""
    wanted = [*NATS, *SERVICES, *SECOND_REPLICAS]
    containers = [c for c in production.containers() if c.name in wanted]
    containers += [c for c in render(DEPLOY / "overlays/dev").containers() if c.name == GATEWAY]
    hurry(containers)
    with Loopback(tmp_path_factory.mktemp("production"), containers) as hall:
        hall.start(GATEWAY, *wanted)
        for probe in "startupProbe", "livenessProbe", "readinessProbe":
            hall.wait_for(probe, *wanted)
        yield hall


def schema_faults(objects):
    script, installed = ROOT / "tests/deploy/schemas/check.mjs", TOOLS / "schemas/node_modules"
    return json.loads(run("node", script, installed, input=json.dumps(objects)))


def test_every_pod_is_admitted_at_the_restricted_level(api_server, production):
    pods = production.pods()
    assert api_server.apply(pods, "--dry-run=server").count("-applied") == len(pods)


def test_the_gateway_kinds_fit_their_schemas(production):
    assert len(production.gateway_kinds) == 6
    assert schema_faults(production.gateway_kinds) == []


def test_a_wrong_type_or_a_misspelt_field_would_not(production):
    gateway = deepcopy(production.one("Gateway", "teahouse"))
    gateway["spec"]["listeners"][0]["port"] = "https"
    route = deepcopy(production.one("GRPCRoute", "teahouse"))
    route["spec"]["rules"][0]["backendRef"] = []
    wrong_type, misspelt = schema_faults([gateway, route])
    assert "/spec/listeners/0/port" in wrong_type
    assert misspelt == "GRPCRoute: unknown field spec.rules.0.backendRef"


def test_the_gateway_has_its_class_its_certificate_and_its_route(production):
    gateway = production.one("Gateway", "teahouse")["spec"]
    its_class = production.one("GatewayClass", gateway["gatewayClassName"])["spec"]
    production.one(its_class["parametersRef"]["kind"], its_class["parametersRef"]["name"])
    [listener] = gateway["listeners"]
    [certificate] = listener["tls"]["certificateRefs"]
    assert production.one("Secret", certificate["name"])["type"] == "kubernetes.io/tls"
    [target] = production.one("BackendTrafficPolicy", "teahouse")["spec"]["targetRefs"]
    route = production.one(target["kind"], target["name"])
    assert route["spec"]["parentRefs"] == [{"name": "teahouse"}]


def test_the_route_sends_every_grpc_service_to_a_pod_that_serves_it(production, hall):
    routed = set()
    for rule in production.one("GRPCRoute", "teahouse")["spec"]["rules"]:
        [backend] = rule["backendRefs"]
        address = f"{backend['name']}:{backend['port']}"
        pod = next(c for c in hall.containers.values() if address in c.addresses)
        direct = [("grpc.enable_http_proxy", 0)]
        with insecure_channel(hall.address(pod.name, pod.addresses[address]), direct) as channel:
            served = set(ProtoReflectionDescriptorDatabase(channel).get_services())
        matched = {match["method"]["service"] for match in rule["matches"]}
        assert matched <= served
        routed |= matched
    assert routed >= {service.full_name for service in public_services()}


def test_database_tls_gives_both_clients_the_authority(api_server, production, tmp_path):
    copy = shutil.copytree(DEPLOY, tmp_path / "deploy") / "overlays/production"
    kustomization = copy / "kustomization.yaml"
    kustomization.write_text(kustomization.read_text().replace("# - ../../", "- ../../"))
    manifests = render(copy)
    api_server.apply(manifests.all("Deployment"), "--dry-run=server")
    authority = {"kind": "ConfigMap", "apiVersion": "v1", "data": {"ca.crt": "the authority"}}
    authority["metadata"] = {"name": "teahouse-database-ca"}
    containers = Manifests([*manifests.objects, *api_server.secrets(), authority]).containers()
    clients = [c for c in containers if "TEAHOUSE_DATABASE_URL" in c.env]
    assert [c.files[c.env["TEAHOUSE_DATABASE_CA_FILE"]] for c in clients] == ["the authority"] * 4


def streams(hall):
    report = json.loads(get(f"http://{hall.address(NATS[0], 'monitor')}/jsz?streams=1&config=1"))
    return [stream for account in report["account_details"] for stream in account["stream_detail"]]


def test_every_stream_is_on_three_servers_of_the_images_release(production, hall):
    assert {stream["config"]["num_replicas"] for stream in streams(hall)} == {3}
    [server] = production.one("StatefulSet", "teahouse-nats")["spec"]["template"]["spec"][
        "containers"
    ]
    release = re.match(r"nats:(\d+)\.(\d+)", server["image"]).groups()
    tested = re.search(r"v(\d+)\.(\d+)", run("nats-server", "--version")).groups()
    assert [*map(int, tested)] >= [*map(int, release)] >= [2, 11]


async def test_every_server_syncs_and_the_services_see_how_full_the_fullest_is(hall):
    def reports():
        return [json.loads(get(f"http://{hall.address(name, 'monitor')}/jsz")) for name in NATS]

    def is_reported():
        fullest = max(each["storage"] / each["config"]["max_storage"] for each in reports())
        page = get(f"http://{hall.address(CLIMBING[0], 'metrics')}/metrics")
        said = re.findall(r'^teahouse_nats_storage_used_ratio{limit="server"} (.+)', page, re.M)
        return [*map(float, said)] == [fullest]

    assert all(report["config"]["sync_always"] for report in reports())
    await eventually(is_reported)


@pytest.fixture
async def tables(hall):
    """Three guests' tables, in the middle of a round."""
    async with AsyncExitStack() as stack:
        address = hall.address(GATEWAY)
        clients = [await stack.enter_async_context(Client(address)) for _ in range(3)]
        for client in clients:
            await client.sign_in_guest(new_device_secret())
        tables = await seat_all(stack, clients, "doudizhu-beginner")
        await deal(tables)
        await move(await in_turn(tables), BID_3)
        yield tables


async def check_the_round_ends_and_is_paid(tables):
    result = await play_to_the_end(tables)
    shares = [result.seats[table.latest.table.seat] for table in tables]
    won = [share.gold - share.fee_gold for share in shares]
    assert any(won)
    assert [wallet.available_gold - 10_000 for wallet in await leave_all(tables)] == won


def open_streams(hall, name):
    metrics = get(f"http://{hall.address(name, 'metrics')}/metrics")
    return sum(map(float, re.findall(r"^teahouse_seats\S* (.+)", metrics, re.MULTILINE)))


async def test_a_replica_drains_within_its_grace_period_and_its_round_goes_on(
    production, hall, tables
):
    await eventually(lambda: sum(open_streams(hall, name) for name in CLIMBING) == 3)
    replicas = {open_streams(hall, name): name for name in CLIMBING}
    assert set(replicas) == {0, 3}, "a table's seats go to one replica"
    leaving = replicas[3]
    pod = production.one("Deployment", "teahouse-climbing")["spec"]["template"]["spec"]

    hall.processes[leaving].send_signal(signal.SIGTERM)
    await eventually(lambda: not hall.passes(leaving, "readinessProbe"))
    assert hall.passes(leaving, "livenessProbe")
    await move(await in_turn(tables))
    waiting = asyncio.to_thread(hall.processes[leaving].wait, pod["terminationGracePeriodSeconds"])
    assert await waiting == 0

    await eventually(lambda: open_streams(hall, replicas[0]) == 3)
    await check_the_round_ends_and_is_paid(tables)


async def test_a_round_goes_on_when_its_logs_leader_leaves(production, hall, tables):
    [log] = [stream for stream in streams(hall) if stream["name"] == LOG_STREAM]
    leader = hall.processes[log["cluster"]["leader"]]
    pod = production.one("StatefulSet", "teahouse-nats")["spec"]["template"]["spec"]
    *shell, script = pod["containers"][0]["lifecycle"]["preStop"]["exec"]["command"]
    before, after = script.split("ldm=1 ")  # here it is not process 1

    run(*shell, f"{before}ldm={leader.pid} {after}")
    leader.terminate()
    await check_the_round_ends_and_is_paid(tables)
    assert await asyncio.to_thread(leader.wait, pod["terminationGracePeriodSeconds"]) == 0
    assert "Entering lame duck mode" in leader.log_path.read_text()

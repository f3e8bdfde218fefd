"""Puts each store back to an earlier copy while clients play, and checks what they were shown."""

import asyncio
import shutil
import signal
import subprocess
import time
from collections import Counter, defaultdict
from contextlib import asynccontextmanager
from functools import partial
from typing import NamedTuple

import asyncpg

from teahouse.cli.base.catalog import sdk_family
from teahouse.sdk import Refused
from teahouse.v1.errors_pb2 import REASON_TOKEN_REVOKED
from tests.chaos import gold_rules
from tests.chaos.evidence import gather_evidence
from tests.chaos.waits import together, until

AIM_SECONDS = 60
SHARES = "SELECT id, player_id, gold FROM rounds JOIN round_shares ON number = round_number"


class Log:
    name = "the log"

    def __init__(self, stack):
        self._nodes = stack.nodes
        self._folders = [stack.folder / node.name for node in stack.nodes]

    async def copy(self):
        for node in self._nodes:
            node.send(signal.SIGSTOP)
        for folder in self._folders:
            await asyncio.to_thread(_copy, folder, folder.with_suffix(".copy"))
        for node in self._nodes:
            node.send(signal.SIGCONT)

    async def kill(self):
        await together(*(node.end() for node in self._nodes))

    async def put_back(self):
        for folder in self._folders:
            _copy(folder.with_suffix(".copy"), folder)
        await together(*(node.start() for node in self._nodes))


class Sql:
    name = "the SQL"

    def __init__(self, stack):
        self._postgres = stack.postgres
        self._folder, self._copy = stack.postgres.folder, stack.folder / "postgres.copy"

    async def copy(self):
        await asyncio.to_thread(self._postgres.stop)
        await asyncio.to_thread(_copy, self._folder, self._copy)
        await asyncio.to_thread(self._postgres.start)

    async def kill(self):
        await asyncio.to_thread(self._postgres.crash)

    async def put_back(self):
        await asyncio.to_thread(_copy, self._copy, self._folder)
        await asyncio.to_thread(self._postgres.start)


# Each store, and whether the services are killed with it.
ROLLBACKS = [(Log, True), (Sql, True), (Log, False), (Sql, False)]


class Outcome(NamedTuple):
    seconds_to_mend: list
    # Shown in the instant before NATS was killed, and lost with it before settlement had them.
    lost_with_the_log: set
    breaches: dict  # for each rule, by its name


def _copy(source, target):
    shutil.rmtree(target, ignore_errors=True)
    subprocess.run(["cp", "-a", source, target], check=True)


async def roll_back_each(patrons, rollbacks=ROLLBACKS, say=print):
    stack, seconds, at_risk = patrons.stack, [], set()
    for kind, services_too in rollbacks:
        store = kind(stack)
        say(
            f"{time.strftime('%X')} putting back {store.name}", "after a kill of all" * services_too
        )
        await patrons.play_on()
        await store.copy()
        await patrons.play_on()
        ended = set(patrons.ended)
        await until(partial(_are_settled, stack, ended - at_risk))
        replicas = stack.all_replicas() if services_too else []
        await together(store.kill(), *(replica.end() for replica in replicas))
        await asyncio.sleep(1)
        if kind is Log:
            at_risk |= patrons.ended - ended
        patrons.database_went_back |= kind is Sql
        await store.put_back()
        await together(*(replica.start() for replica in replicas))
        started = time.monotonic()
        await until(lambda: is_mended(stack))
        seconds.append(time.monotonic() - started)
    await patrons.play_on()
    evidence = await gather_evidence(patrons)
    async with _sql(stack) as sql:
        return check(evidence, await sql.fetch(SHARES), at_risk, seconds)


def check(evidence, shares, at_risk, seconds):
    """`at_risk` are the rounds that settlement may not have had when NATS was killed."""
    paid = {(round_id, player_id): gold for round_id, player_id, gold in shares}
    shown = _shown(evidence.seen.streams)
    unpaid = dict(results_are_paid_as_shown(shown, paid))
    found = {
        "no_round_id_or_secret_is_used_twice": list(no_round_id_or_secret_is_used_twice(shown)),
        "results_are_paid_as_shown": [text for key, text in unpaid.items() if key not in at_risk],
        "the_ledger_balances": list(gold_rules.the_ledger_balances(evidence)),
        "nothing_is_left_over": evidence.left_over,
        "it_is_mended_within_a_minute": [f"{each:.0f} s" for each in seconds if each > AIM_SECONDS],
        "clients_met_no_error": evidence.seen.errors,
    }
    return Outcome(seconds, at_risk & unpaid.keys(), found)


class Shown(NamedTuple):
    secrets: dict  # by round, as sets
    gold: dict  # by round and player, as sets


def _shown(streams):
    shown = Shown(defaultdict(set), defaultdict(set))
    for stream in streams:
        for data in stream.updates:
            table = sdk_family(stream.family).update_type.FromString(data).table
            if table.result.proof.secret:
                shown.secrets[table.round_id].add(table.result.proof.secret)
            for seat in table.result.seats if not table.result.void else ():
                shown.gold[table.round_id, seat.player.id].add(seat.gold)
    return shown


def no_round_id_or_secret_is_used_twice(shown):
    uses = Counter(secret for secrets in shown.secrets.values() for secret in secrets)
    for round_id, secrets in shown.secrets.items():
        if len(secrets) > 1:
            yield f"round {round_id} was dealt from {len(secrets)} secrets"
        if any(uses[secret] > 1 for secret in secrets):
            yield f"round {round_id} was dealt from another's secret"


def results_are_paid_as_shown(shown, paid):
    """Gives each breach with its round."""
    for (round_id, player_id), amounts in shown.gold.items():
        # One who only watched a dog race has no share in it.
        if amounts != {gold := paid.get((round_id, player_id), 0)}:
            yield round_id, f"round {round_id} showed {player_id} {amounts}, and paid {gold}"


@asynccontextmanager
async def _sql(stack):
    sql = await asyncpg.connect(stack.database_url)
    try:
        yield sql
    finally:
        await sql.close()


async def _are_settled(stack, round_ids):
    async with _sql(stack) as sql:
        rows = await sql.fetch("SELECT id FROM rounds WHERE id = ANY($1)", list(round_ids))
    return len(rows) == len(round_ids)


async def is_mended(stack):
    try:
        async with stack.operator() as operator:
            audit = await operator.audit()
    except Refused as refused:  # the key was made an instant before the rollback was noticed
        assert refused.reason == REASON_TOKEN_REVOKED
        return False
    return not (audit.faults or audit.unchecked)

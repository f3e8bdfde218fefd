"""`teahouse referee`."""

import json
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from teahouse.cli.base.catalog import find_game
from teahouse.platform.base.files import read_file
from teahouse.rules.parsing.errors import Unreadable
from teahouse.rules.records.reading import MAX_MEGABYTES, Record, read_records
from teahouse.rules.records.referee import as_expected, referee


def run_referee(files: Sequence[Path], as_json: bool) -> int:
    """Every file is read before any round is played, so the output is whole or absent."""
    status = 0
    for path, records in [(path, _read(path)) for path in files]:
        for number, record in enumerate(records, start=1):
            result = referee(record)
            where = f"{path}, round {number}" + (f" {record.name!r}" if record.name else "")
            print(json.dumps(result) if as_json else f"{where}: {_sentence(result)}")
            if not as_expected(result, record.expect):
                status = 1
                if record.expect:
                    expected = json.dumps(record.expect, default=str)
                    print(f"teahouse: {where} should give {expected}", file=sys.stderr)
    return status


def _read(path: Path) -> list[Record]:
    try:
        if records := read_records(read_file(path, MAX_MEGABYTES), find_game):
            return records
    except Unreadable as error:
        raise Unreadable(f"{path}: {error}") from error
    raise Unreadable(f"{path} has no [[round]], so nothing was played")


def _sentence(result: Mapping[str, Any]) -> str:
    if "refused" in result:
        return f"move {result['refused']} is refused ({result['reason']}): {result['message']}"
    if result["finished"]:
        return f"gold {result['gold']}, points {result['points']}"
    return "not finished"

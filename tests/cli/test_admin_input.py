"""What an operator types, where it can go wrong."""

import os

import pytest

from teahouse.cli.base.errors import CommandError
from teahouse.cli.base.running import run
from teahouse.cli.local.data_folder import DataFolder
from teahouse.cli.local.halls import Target
from teahouse.platform.input.operator_action import operator_action
from teahouse.rules.parsing.errors import Refusal
from teahouse.v1.player_admin_pb2 import FindPlayersRequest


def test_a_key_that_is_given_is_used_in_place_of_the_data_folders_own(tmp_path):
    folder = DataFolder(tmp_path)
    with folder.owned():
        folder.publish_address("127.0.0.1:0")
        assert Target(tmp_path, None, "a.b.c\n", False, None).hall().operator_token == "a.b.c"


def test_an_argument_in_another_encoding_is_named_as_such():
    async def ask():
        FindPlayersRequest(query=os.fsdecode("老王".encode("gbk")))

    with pytest.raises(CommandError, match="not UTF-8"):
        run(ask())


@pytest.mark.parametrize("reason", ["", " \u200b", "a\nb", "a\u2028b", "a\u202eb", "x" * 501])
def test_a_reason_is_one_line_that_can_be_seen(reason):
    with pytest.raises(Refusal, match="reason must"):
        operator_action("mei", "ban", "p", reason)

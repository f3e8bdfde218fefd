"""Checks on the fields of AccountService's requests."""

import re

from teahouse.matchmaking.seating.bot_names import passes_for_a_bot
from teahouse.matchmaking.settings import AccountSettings
from teahouse.platform.base.errors import invalid_field
from teahouse.platform.input.user_text import checked_text, folded
from teahouse.platform.input.word_list import WordList
from teahouse.rules.parsing.errors import Refusal
from teahouse.v1.accounts_pb2 import ClientBuild
from teahouse.v1.errors_pb2 import Reason

MAX_NICKNAME_CHARACTERS = 24
MAX_LOGIN_CHARACTERS = 64


def check_build(settings: AccountSettings, client: ClientBuild) -> None:
    if not re.fullmatch(r"[A-Za-z0-9_-]{1,32}", client.platform):
        raise invalid_field("client.platform", 'be 1 to 32 letters, digits, "-" or "_"')
    platform = client.platform.lower()
    min_builds = {name.lower(): build for name, build in settings.min_builds.items()}
    if client.build < (least := min_builds.get(platform, 0)):
        message = f"this hall needs build {least} or later for {platform}: please upgrade"
        raise Refusal(Reason.REASON_UPGRADE_REQUIRED, message, platform=platform, min_build=least)


def checked_device_secret(secret: str) -> str:
    if not 16 <= len(secret) <= 256:
        raise invalid_field("device_secret", "be 16 to 256 characters long")
    return secret


def checked_login_name(text: str) -> str:
    name = checked_text("login_name", text, MAX_LOGIN_CHARACTERS)
    if len(folded(name)) < 2 or len(folded(name).split()) > 1:
        raise invalid_field("login_name", "be at least 2 characters long, with no space")
    return name


def checked_nickname(words: WordList, text: str) -> str:
    nickname = checked_text("nickname", text, MAX_NICKNAME_CHARACTERS)
    words.check("nickname", nickname)
    if passes_for_a_bot(nickname):
        message = "nickname could be taken for a bot's"
        raise Refusal(Reason.REASON_WORD_NOT_ALLOWED, message, field="nickname")
    return nickname

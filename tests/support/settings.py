"""The names of all the hall's settings, whichever service reads them."""

from teahouse.matchmaking.settings import MatchmakingSettings
from teahouse.platform.base.settings import Settings
from teahouse.puzzle.settings import PuzzleSettings
from teahouse.settlement.settings import SettlementSettings

GROUPS = Settings, MatchmakingSettings, SettlementSettings, PuzzleSettings
SETTING_NAMES = {name for group in GROUPS for name in group.model_fields}


def known(settings):
    """Each group ignores names that are not its own, so a misspelt one would go unnoticed."""
    assert not (unknown := settings.keys() - SETTING_NAMES), f"no such settings: {unknown}"
    return settings

"""Which stakes, admission and ending a table's settings name.

Settings that name none are a private table's if they have `private`, and otherwise a public one's.
"""

from teahouse.internal.v1.rooms_pb2 import Admission, Ending, RoomSettings, Stakes


def stakes_of(settings: RoomSettings) -> Stakes.ValueType:
    implied = Stakes.STAKES_SCORE if settings.HasField("private") else Stakes.STAKES_GOLD
    return settings.stakes or implied


def admission_of(settings: RoomSettings) -> Admission.ValueType:
    private = settings.HasField("private")
    implied = Admission.ADMISSION_FIXED if private else Admission.ADMISSION_MATCHED
    return settings.admission or implied


def ending_of(settings: RoomSettings) -> Ending.ValueType:
    private = settings.HasField("private")
    implied = Ending.ENDING_ROUNDS_OR_VOTE if private else Ending.ENDING_LAST_PERSON
    return settings.ending or implied


def holds_gold(settings: RoomSettings) -> bool:
    """Whether settlement holds gold for the table's seats."""
    return stakes_of(settings) == Stakes.STAKES_GOLD


def is_matched(settings: RoomSettings) -> bool:
    """Whether the table takes its players from the room's queue."""
    return admission_of(settings) == Admission.ADMISSION_MATCHED

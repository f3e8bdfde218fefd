"""The colours, as Rich's styles."""

FELT = "#f2efe4 on #17513a"
BAR = "#e8e2d0 on #241c17"
FAINT = "#9dbfae"
GOLD = "#f4c95d"
GAIN = "bold #9be58f"
LOSS = "bold #ff9c8a"
IN_TURN = "bold #241c17 on #f4c95d"
ALARM = "bold #ffffff on #b3261e"
BADGE = "#fff4dc on #9a3f1f"
BUTTON = "bold #ffffff on #7a4a24"
KEY = "bold #f4c95d on #3a2514"
SPEECH = "#f2efe4 on #0f3a29"

IVORY = "#faf6ea"
CHOSEN = "#ffe28a"
GREYED = "#b4b2a8"
EDGE = "#8d8a7e"
RED = "#c21f1f"
BLACK = "#1b1b1b"
BLUE = "#1a4fb4"
GREEN = "#0f7a34"
PURPLE = "#8324b0"


def gain_or_loss(amount: int) -> str:
    return GAIN if amount > 0 else LOSS if amount < 0 else ""

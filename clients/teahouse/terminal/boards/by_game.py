"""The games that this client can draw, in the lobby's order."""

from typing import Any, NamedTuple

from teahouse.sdk import Family
from teahouse.sdk.betting import BETTING
from teahouse.sdk.climbing import CLIMBING
from teahouse.sdk.dice import DICE
from teahouse.sdk.mahjong import MAHJONG
from teahouse.sdk.puzzle import PUZZLE
from teahouse.terminal.boards.betting import BettingBoard, ComparingBoard, SplittingBoard
from teahouse.terminal.boards.board import AnyBoard
from teahouse.terminal.boards.climbing import ClimbingBoard
from teahouse.terminal.boards.dog_race import DogRaceBoard
from teahouse.terminal.boards.jigsaw import JigsawBoard
from teahouse.terminal.boards.lianliankan import LianliankanBoard
from teahouse.terminal.boards.liars_dice import LiarsDiceBoard
from teahouse.terminal.boards.mahjong import MahjongBoard


class Game(NamedTuple):
    family: Family[Any, Any]
    board: type[AnyBoard]


GAMES = {
    "doudizhu": Game(CLIMBING, ClimbingBoard),
    "doudizhu_chengdu": Game(CLIMBING, ClimbingBoard),
    "doudizhu_zigong": Game(CLIMBING, ClimbingBoard),
    "doudizhu_happy": Game(CLIMBING, ClimbingBoard),
    "gandengyan": Game(CLIMBING, ClimbingBoard),
    "xuezhan": Game(MAHJONG, MahjongBoard),
    "xuezhan_six": Game(MAHJONG, MahjongBoard),
    "zhajinhua": Game(BETTING, ComparingBoard),
    "showhand": Game(BETTING, BettingBoard),
    "chexuan": Game(BETTING, SplittingBoard),
    "niuniu": Game(BETTING, SplittingBoard),
    "magu": Game(BETTING, SplittingBoard),
    "liars_dice": Game(DICE, LiarsDiceBoard),
    "dog_race": Game(DICE, DogRaceBoard),
    "lianliankan": Game(PUZZLE, LianliankanBoard),
    "jigsaw": Game(PUZZLE, JigsawBoard),
}

"""What Che Xuan's players call their hands."""

from teahouse.betting.chexuan.halves import LADDER, Flowers, classify, face
from teahouse.betting.hands import Cards
from teahouse.rules.parsing.text import enum_word
from teahouse.v1 import betting_pb2 as pb

# By the half's faces, in sorted order.
_HALF_NICKNAMES = {
    "bT bT": (pb.BETTING_NICKNAME_MEI_SHI, "梅十"),
    "b4 b4": (pb.BETTING_NICKNAME_BAN_DENG, "板凳"),
    "b6 b6": (pb.BETTING_NICKNAME_CHANG_SAN, "长三"),
    "bJ bJ": (pb.BETTING_NICKNAME_HU_TOU, "虎头"),
    "rT rT": (pb.BETTING_NICKNAME_SHAO_SHI, "苕十"),
    "r6 r6": (pb.BETTING_NICKNAME_MAO_MAO, "猫猫"),
    "r7 r7": (pb.BETTING_NICKNAME_GAO_YAO, "膏药"),
    "b7 rQ": (pb.BETTING_NICKNAME_TIAN_GUAN_JIU, "天关九"),
    "r7 rQ": (pb.BETTING_NICKNAME_TIAN_GUAN_JIU, "天关九"),
    "b7 r2": (pb.BETTING_NICKNAME_DI_GUAN_JIU, "地关九"),
    "r2 r7": (pb.BETTING_NICKNAME_DI_GUAN_JIU, "地关九"),
    "bJ r8": (pb.BETTING_NICKNAME_DENG_LONG_JIU, "灯笼九"),
    "b5 r4": (pb.BETTING_NICKNAME_HE_WU_JIU, "和五九"),
    "b4 b5": (pb.BETTING_NICKNAME_BAN_WU_JIU, "板五九"),
    "b6 r3": (pb.BETTING_NICKNAME_DING_CHANG_JIU, "丁长九"),
    "b9 bT": (pb.BETTING_NICKNAME_MEI_SHI_JIU, "梅十九"),
    "r3 r6": (pb.BETTING_NICKNAME_DING_MAO_JIU, "丁猫九"),
    "b8 bJ": (pb.BETTING_NICKNAME_WU_LONG_JIU, "乌龙九"),
    "b9 rT": (pb.BETTING_NICKNAME_SHAO_SHI_JIU, "苕十九"),
}
# By the tail under a head of ding huang.
_SPLIT_NICKNAMES = {
    pb.BETTING_HAND_KIND_HEAVEN: (pb.BETTING_NICKNAME_TIAN_HUANG, "天皇"),
    pb.BETTING_HAND_KIND_EARTH: (pb.BETTING_NICKNAME_YA_HUANG, "鸭皇"),
}
_FLOWER_NAMES = {
    pb.BETTING_HAND_KIND_THREE_FLOWERS_TEN: ("Three flowers of ten", "三花十"),
    pb.BETTING_HAND_KIND_THREE_FLOWERS_SIX: ("Three flowers of six", "三花六"),
}


def named_half(half: Cards) -> pb.BettingHand:
    hand = LADDER.named(classify(*half).kind, half)
    if nickname := _HALF_NICKNAMES.get(" ".join(sorted(map(face, half)))):
        _give_nickname(hand, *nickname)
    return hand


def named_split(arranged: Cards) -> pb.BettingHand:
    head, tail = named_half(arranged[:2]), named_half(arranged[2:])
    hand = pb.BettingHand(
        kind=pb.BETTING_HAND_KIND_SPLIT,
        cards=arranged,
        name=f"{head.name} over {tail.name}",
        name_zh=f"{head.name_zh}配{tail.name_zh}",
        head=head,
        tail=tail,
    )
    if head.kind == pb.BETTING_HAND_KIND_DING_HUANG and tail.kind in _SPLIT_NICKNAMES:
        _give_nickname(hand, *_SPLIT_NICKNAMES[tail.kind])
    return hand


def named_flowers(flowers: Flowers) -> pb.BettingHand:
    name, name_zh = _FLOWER_NAMES[flowers.kind]
    return pb.BettingHand(kind=flowers.kind, cards=flowers.cards, name=name, name_zh=name_zh)


def _give_nickname(
    hand: pb.BettingHand, nickname: pb.BettingNickname.ValueType, name_zh: str
) -> None:
    """Names a hand. In English the plain name stays too, for those who are learning."""
    spelt = enum_word(pb.BettingNickname.DESCRIPTOR, nickname).replace("_", " ")
    hand.nickname, hand.name, hand.name_zh = nickname, f'{hand.name} "{spelt}"', name_zh

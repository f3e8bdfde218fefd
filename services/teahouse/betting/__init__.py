"""The betting service, whose games are won by the better hand or the last stake.

Each game has a folder. The files here are what they share: moves, rounds, pots and notation.
"""

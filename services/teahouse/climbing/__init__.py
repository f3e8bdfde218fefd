"""The climbing service, whose games are won by playing out a hand.

Each game has a folder. The files here are what they share: rounds, phases, tricks and notation.
"""

"""The puzzle service, whose games are races to solve the same puzzle first.

Each game has a folder. The files here are what they share: the race, the grid and the notation.
"""

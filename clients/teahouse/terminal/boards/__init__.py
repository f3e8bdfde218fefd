"""How each kind of table is drawn and played. `board` is their base, and `by_game` chooses one."""

"""The calls of operators and of a studio's backend."""

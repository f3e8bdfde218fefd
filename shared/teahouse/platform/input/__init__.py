"""Checks on what people send: page tokens, text, words and operators' reasons."""

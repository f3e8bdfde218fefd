"""A table's stream: reconnecting, resending and checking deals."""

"""Noticing that NATS or a database has gone back in time, and the parts of mending that
settlement and matchmaking share.
"""

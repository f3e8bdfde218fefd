"""NATS: the connection, the streams and subjects, and the ways in which services read and write
them.
"""

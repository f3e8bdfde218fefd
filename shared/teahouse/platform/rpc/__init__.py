"""Calls from clients, whichever transport brings them, and gRPC's adapter. `web` has the other."""

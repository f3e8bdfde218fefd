"""Signing up and in, sessions, passwords and revocations."""

"""Keeping the ledger and the tables' logs in agreement, and trimming what NATS no longer needs."""

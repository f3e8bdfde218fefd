"""The double-entry ledger, with its feed, its daily totals and its audit."""

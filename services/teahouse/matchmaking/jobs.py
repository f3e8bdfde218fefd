"""The background jobs that a transaction wakes when it gives them work."""

MATCHER = "matcher"
COURIER = "courier"
OUTBOX = "outbox"
# A job also looks this often, for work that a replica left behind when it died.
IDLE_SECONDS = 3

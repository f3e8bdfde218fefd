"""The connection to a hall: channels, retries, tokens and paging."""

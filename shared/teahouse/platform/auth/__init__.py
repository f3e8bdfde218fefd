"""Access tokens: signing and checking them, and hearing of those that are revoked."""

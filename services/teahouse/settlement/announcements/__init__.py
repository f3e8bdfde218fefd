"""The operator's announcements."""

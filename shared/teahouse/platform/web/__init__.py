"""The web transport: Connect's unary calls, and a WebSocket for each stream. See docs/web.md."""

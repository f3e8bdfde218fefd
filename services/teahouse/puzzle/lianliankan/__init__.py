"""Lianliankan (连连看): laying out its tiles, finding the paths between them, and its round."""

"""`teahouse arena`: a game's bot against a baseline, with no server."""

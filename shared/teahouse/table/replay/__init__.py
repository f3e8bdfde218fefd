"""Finished rounds: making their archives, and drawing them again for a replay."""

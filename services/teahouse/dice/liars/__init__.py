"""Liar's dice (酒吧骰): its bids, its round and its bot."""

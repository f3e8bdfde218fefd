"""Gan Deng Yan (干瞪眼): its combinations, its round and its bot."""

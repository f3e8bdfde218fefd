"""Zha Jin Hua (扎金花): its hands, its round and its bot."""

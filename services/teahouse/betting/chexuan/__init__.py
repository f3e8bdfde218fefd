"""Che Xuan (扯旋): its halves and their names, its round, its payments and its bot."""

"""What the tables are drawn with: a canvas, and the cards, tiles and dice that go on it."""

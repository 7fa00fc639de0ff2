"""Ways to read a tree."""

"""How complex a tree is: its blocks, their compressed size, and code lengths."""

"""A forest of extremely randomised trees, and made-up rows to ask it about."""

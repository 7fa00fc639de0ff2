"""Pruning: by estimated errors as in C4.5, or by cost and complexity as in CART."""

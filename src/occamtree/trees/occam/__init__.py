"""The Occam tree: a small tree that imitates an accurate teacher. `search.py` has the method."""

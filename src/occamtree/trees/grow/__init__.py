"""Growing a tree: the one grower that every learner uses.

Start at `builder.grow`, which runs the compiled loop in `nodes.py`. Entries and ranks, which all
of these modules speak of, are defined in `trees/presort.py`.

Hot loops wrap an index in `np.uint64`, because Numba otherwise checks whether it is negative.
"""

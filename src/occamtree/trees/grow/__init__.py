"""Growing a tree: the one grower that every learner uses."""

"""The tree as flat arrays, its router, and the kernels that grow, prune and graft it."""

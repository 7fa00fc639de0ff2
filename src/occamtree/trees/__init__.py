"""One tree type, one grower and one router, with pruning, grafting and export."""

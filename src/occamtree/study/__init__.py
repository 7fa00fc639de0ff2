"""The pipeline: its stages, its statistics and its report."""

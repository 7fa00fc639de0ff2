"""The report: its words, tables and figures, all computed from a study's result files."""

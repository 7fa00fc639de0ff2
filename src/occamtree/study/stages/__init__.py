"""One module for each rule. Its `run` goes from input paths to output paths."""

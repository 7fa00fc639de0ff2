"""From noisy labels to a lesson for a small model: what an accurate one expects of each row."""

"""The Occam tree: a small tree that is searched for under the guidance of a forest."""

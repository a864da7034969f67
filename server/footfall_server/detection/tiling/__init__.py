"""Frames too large for one pass of a detector: the windows on them, which to look at, and the merging."""

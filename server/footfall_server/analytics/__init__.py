"""Counting with zones and lines, and masking."""

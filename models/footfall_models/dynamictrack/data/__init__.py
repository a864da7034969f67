"""Labelled pictures of people, from the formats that they come in."""

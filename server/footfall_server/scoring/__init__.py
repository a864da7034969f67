"""Tracks against truth: HOTA, MOTA and IDF1 as trackeval has them, and MODA."""

from footfall_server.scoring.scores import Scores, pool
from footfall_server.scoring.sequence import Rules, score

__all__ = ["Rules", "Scores", "pool", "score"]

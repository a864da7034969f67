"""How tall people are in each part of a stream's frame, learnt from those it has tracked."""

import numpy as np

BANDS = 32
PEOPLE_TO_TRUST = 8
MEMORY_S = 600.0


class ScaleMap:
    """The shortest person seen lately in each horizontal band, by where their feet were."""

    def __init__(self, frame_height_px: int) -> None:
        self._band_px = frame_height_px / BANDS
        self._shortest_px = np.full(BANDS, np.inf)
        self._seen_s = np.zeros(BANDS)
        self._most_people = 0

    def learn(self, boxes: np.ndarray, time_s: float) -> None:
        shortest = np.full(BANDS, np.inf)
        np.minimum.at(shortest, self._band(boxes[:, 3]), boxes[:, 3] - boxes[:, 1])
        # An old record gives way, so that one false small person does not cost for ever.
        renew = np.isfinite(shortest) & ((shortest <= self._shortest_px) | (time_s > self._seen_s + MEMORY_S))
        self._shortest_px[renew], self._seen_s[renew] = shortest[renew], time_s
        self._most_people = max(self._most_people, len(boxes))

    def shortest_px(self, regions: np.ndarray) -> np.ndarray:
        """The least height to expect in each region; 0 until enough people have been seen."""
        if self._most_people < PEOPLE_TO_TRUST:
            return np.zeros(len(regions))
        # People are no taller farther up the image, so an empty band goes by the nearest seen above it.
        seen = np.isfinite(self._shortest_px)
        above = np.maximum.accumulate(np.where(seen, np.arange(BANDS), -1))
        expected = np.where(above < 0, self._shortest_px.min(), self._shortest_px[above])
        bands = np.arange(BANDS)
        crossed = (bands >= self._band(regions[:, 1:2])) & (bands <= self._band(regions[:, 3:4]))
        return np.where(crossed, expected, np.inf).min(axis=1)

    def _band(self, y_px: np.ndarray) -> np.ndarray:
        return (y_px / self._band_px).clip(0, BANDS - 1).astype(int)

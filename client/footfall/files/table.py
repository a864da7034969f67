"""The rows of a truth, track or detection file, as columns of arrays."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, fields, replace

import numpy as np

from footfall.results import Tracks


@dataclass(frozen=True, slots=True, eq=False)
class Table:
    """One row for each person in each frame. A column that the file lacks is None."""

    frames: np.ndarray
    ids: np.ndarray | None = None
    scores: np.ndarray | None = None
    """In truth, 0 marks a row to ignore."""
    boxes: np.ndarray | None = None
    """(n, 4): left, top, right, bottom, in pixels."""
    positions_m: np.ndarray | None = None
    heads: np.ndarray | None = None
    """Like `boxes`. NaN marks a body with no head here, and a head with no body there."""
    embeddings: np.ndarray | None = None
    times_s: np.ndarray | None = None
    classes: np.ndarray | None = None
    """MOTChallenge's classes: 1 is a pedestrian."""
    visibilities: np.ndarray | None = None
    listed_frames: np.ndarray | None = None
    """Every frame that was labelled or tracked, empty ones too, where the format records that."""

    def __len__(self) -> int:
        return len(self.frames)

    def __getitem__(self, rows: np.ndarray | slice) -> "Table":
        """The rows that a mask, an array of indices or a slice picks."""
        columns = {f.name: getattr(self, f.name) for f in fields(self) if f.name != "listed_frames"}
        return replace(self, **{name: column[rows] for name, column in columns.items() if column is not None})

    @property
    def frame_numbers(self) -> np.ndarray:
        """The frames that the table is known to cover, in order."""
        return np.unique(self.frames) if self.listed_frames is None else self.listed_frames

    def sorted(self) -> "Table":
        """In frame order. The rows of one frame keep theirs."""
        in_order = (self.frames[1:] >= self.frames[:-1]).all()
        return self if in_order else self[np.argsort(self.frames, kind="stable")]

    def only(self, frames: Iterable[int]) -> "Table":
        """The rows of these frames."""
        wanted = np.unique(np.fromiter(frames, np.int64))
        listed = None if self.listed_frames is None else np.intersect1d(self.listed_frames, wanted)
        return replace(self[np.isin(self.frames, wanted)], listed_frames=listed)

    def by_frame(self, frames: Iterable[int] | None = None) -> Iterator[tuple[int, "Table"]]:
        """Each of `frames` (by default `frame_numbers`) with its rows, which may be none."""
        table = replace(self.sorted(), listed_frames=None)
        for frame in self.frame_numbers if frames is None else frames:
            start, end = np.searchsorted(table.frames, [frame, frame + 1])
            yield int(frame), table[start:end]

    @classmethod
    def from_tracks(cls, tracks_by_frame: Iterable[tuple[int, Tracks]]) -> "Table":
        """Gather a run's results, to score them without a file."""
        steps = list(tracks_by_frame)
        frames = np.array([frame for frame, _ in steps], np.int64)

        def column(name: str) -> np.ndarray | None:
            parts = [part for _, tracks in steps if (part := getattr(tracks, name, None)) is not None]
            return np.concatenate(parts) if parts else None

        return cls(
            np.repeat(frames, [len(tracks.ids) for _, tracks in steps]),
            listed_frames=np.unique(frames),
            **{name: column(name) for name in ("ids", "scores", "boxes", "positions_m")},
        )

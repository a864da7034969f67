"""Real pixels: 7×7 clips of PETS at different times as one frame of 21.7 megapixels."""

from dataclasses import replace

import numpy as np
import typer

from benchmarks import footage
from benchmarks.tiles.race import print_race, race
from footfall import Client, local_server
from footfall.commands.options import FrameRange, Frames
from footfall.files import Table, read_table
from footfall.sources.video import VideoFile
from footfall_server.scoring import pool, score

SIDE = 7
CLIP_SIZE = 768, 576


def main(length: int = 30, frames: Frames = None) -> None:
    """--frames takes the clips from other frames than the test's, for tuning."""
    training = "train", "dynamictrack", footage.PETS_VIDEO, f"--frames={footage.PETS_TRAINING}"
    model, fps = footage.package(footage.BUILD / "tiles" / "pets", *training), footage.PETS_FPS
    frames = frames or footage.PETS_TEST
    images = {capture.frame: capture.content for capture in VideoFile(footage.PETS_VIDEO, fps, frames)}
    starts = np.linspace(frames.first, frames.last + 1 - length, SIDE**2).astype(int)
    starts = np.random.default_rng(0).permutation(starts).tolist()
    labels = read_table(footage.PETS / "gt.txt")
    clips = [_from_frame_one(labels, FrameRange(start, start + length - 1)) for start in starts]

    with local_server(model) as server, Client(server.address) as client:
        alone = []
        for start, truth in zip(starts, clips, strict=True):
            with client.stream("clip", channels="rgb") as stream:
                results = stream.track_all((images[start + step], step / fps) for step in range(length))
                alone.append(score(truth, Table.from_tracks(enumerate((one.tracks for one in results), 1))))
    print(f"Each clip alone: MOTA {pool(alone).mota:.1f}, IDF1 {pool(alone).idf1:.1f}")

    rows = [starts[row * SIDE : (row + 1) * SIDE] for row in range(SIDE)]
    mosaics = (
        np.vstack([np.hstack([images[start + step] for start in row]) for row in rows])
        for step in range(length)
    )
    corners = [np.tile(np.multiply(divmod(index, SIDE)[::-1], CLIP_SIZE), 2) for index in range(SIDE**2)]
    truth = Table(
        np.concatenate([clip.frames for clip in clips]),
        np.concatenate([clip.ids + 1000 * index for index, clip in enumerate(clips)]),
        np.concatenate([clip.scores for clip in clips]),
        np.concatenate([clip.boxes + corner for clip, corner in zip(clips, corners, strict=True)]),
    )
    print_race(race(model, mosaics, fps), truth.sorted())


def _from_frame_one(labels: Table, frames: FrameRange) -> Table:
    clip = labels.only(range(frames.first, frames.last + 1))
    return replace(clip, frames=clip.frames - frames.first + 1, listed_frames=None)


if __name__ == "__main__":
    typer.run(main)

import asyncio
import random

import cv2
import numpy as np
import pytest

from footfall import AsyncClient, Tile, TiledFrame
from footfall.errors import DroppedError, InputError
from footfall.tiles import ArrayFrame
from footfall.v1 import tracker_pb2 as pb
from tests.server.service.wire import converse, raw_frame
from tests.toys import COLOURS

SIZE = 2000, 1400
# Left, top, width, height. With tiles of 500×350: on a corner; two who overlap on a seam; larger than a tile;
# small; against the frame's edge.
PEOPLE = [
    (490, 325, 20, 50),
    (980, 660, 30, 80),
    (992, 668, 30, 80),
    (1400, 300, 300, 900),
    (100, 1000, 12, 34),
    (0, 40, 24, 60),
]


def scene(people=PEOPLE, size=SIZE):
    """In RGB."""
    image = np.full((size[1], size[0], 3), 110, np.uint8)
    for (left, top, width, height), colour in zip(people, COLOURS, strict=False):
        image[top : top + height, left : left + width] = colour
    return image


def cut_up(image, scale=1, without=()):
    regions = [(x, y, x + 500, y + 350) for y in range(0, SIZE[1], 350) for x in range(0, SIZE[0], 500)]
    frame, size = ArrayFrame(image), (500 // scale, 350 // scale)
    return [Tile(frame.cut(region, size), region) for region in regions if region not in without]


def assert_tracks_are(result, people):
    expected = sorted((left, top, left + width, top + height) for left, top, width, height in people)
    found = sorted(track.box for track in result.tracks)
    assert len(found) == len(expected)
    for box, truth in zip(found, expected, strict=True):
        assert box == pytest.approx(truth, abs=0.05 * (truth[3] - truth[1]))


@pytest.fixture
def stream(client):
    with client.stream("large", model="blocks", channels="rgb") as opened:
        yield opened


@pytest.mark.parametrize(
    "send",
    [
        ArrayFrame,
        lambda image: image,
        lambda image: cv2.imencode(".png", image[..., ::-1])[1].tobytes(),
        lambda image: TiledFrame(SIZE, cut_up(image)),
        lambda image: TiledFrame(SIZE, [*cut_up(image, scale=5), *cut_up(image)], image[::4, ::4]),
    ],
    ids=["asked", "whole", "file", "tiles", "two scales"],
)
def test_each_person_is_one_box_however_the_frame_arrives(stream, send):
    first, second = (stream.track(send(scene()), time_s) for time_s in (0, 0.1))
    assert_tracks_are(first, PEOPLE)
    assert_tracks_are(second, PEOPLE)
    assert second.tracks.observed.all()
    assert second.windows < first.windows / 3
    assert not first.missing_regions


def test_the_order_of_tiles_makes_no_difference(client):
    def tracks(seed):
        tiles = cut_up(scene())
        random.Random(seed).shuffle(tiles)
        with client.stream("order", model="blocks", channels="rgb") as stream:
            return list(stream.track(TiledFrame(SIZE, tiles), 0).tracks)

    assert tracks(1) == tracks(2)


def test_an_id_survives_seams_and_a_change_of_level_through_every_way_of_calling(client):
    walk = [[(400 + 9 * step, 250 + 5 * step, 20 + step // 2, 50 + step)] for step in range(25)]
    frames = [(ArrayFrame(scene(people)), step / 10) for step, people in enumerate(walk)]

    async def run_async():
        options = {"model": "blocks", "channels": "rgb"}
        async with AsyncClient(client.address) as other, other.stream("async", **options) as stream:
            return [list(result.tracks) async for result in stream.track_all(frames)]

    with client.stream("walk", model="blocks", channels="rgb") as stream:
        results = list(stream.track_all(frames))
    assert [result.tracks.ids.tolist() for result in results] == [[1]] * len(walk)
    assert all(result.tracks.observed.all() for result in results)
    assert_tracks_are(results[-1], walk[-1])
    assert asyncio.run(run_async()) == [list(result.tracks) for result in results]


def test_only_the_tiles_that_are_wanted_are_cut_and_a_newcomer_is_seen_at_once(stream):
    class Counting(ArrayFrame):
        def cut(self, region, size):
            cuts.append(region)
            return super().cut(region, size)

    for step, people in enumerate([PEOPLE[:1], PEOPLE[:1], PEOPLE[:2], PEOPLE[:2], PEOPLE[:2]]):
        cuts = []
        result = stream.track(Counting(scene(people)), step / 25)
        assert len(cuts) == result.windows + 1
    assert result.windows < 12
    assert_tracks_are(result, PEOPLE[:2])


def test_a_large_array_is_tiled_by_the_sdk(client):
    with client.stream("4k", model="blocks", channels="rgb", encoding="png") as stream:
        assert_tracks_are(stream.track({"roof": scene(size=(3840, 1400))}, 0), PEOPLE)


def test_a_missing_tile_is_reported_and_is_no_evidence_of_an_empty_floor(stream):
    people, gone = PEOPLE[4:], (0, 700, 500, 1050)
    for step in range(3):
        before = stream.track(TiledFrame(SIZE, cut_up(scene(people))), step / 2)
    for step in range(3, 15):
        during = stream.track(TiledFrame(SIZE, cut_up(scene(people), without=[gone])), step / 2)
        assert during.tracks.ids.tolist() == before.tracks.ids.tolist()
    assert sorted(during.tracks.observed) == [False, True]
    assert during.missing_regions
    for region in during.missing_regions:
        assert np.clip(region, gone[:2] * 2, gone[2:] * 2) == pytest.approx(region, abs=8)
    after = stream.track(TiledFrame(SIZE, cut_up(scene(people))), 7.5)
    assert (after.tracks.ids.tolist(), after.tracks.observed.all()) == (before.tracks.ids.tolist(), True)


def test_an_undecodable_tile_costs_only_its_region(stream):
    tiles = cut_up(scene(PEOPLE[4:]))
    tiles[-1] = Tile(b"junk", tiles[-1].region)
    result = stream.track(TiledFrame(SIZE, tiles), 0)
    assert_tracks_are(result, PEOPLE[4:])
    assert "a tile was left out" in result.warnings[0]
    assert result.missing_regions


class Unplugged(ArrayFrame):
    def cut(self, region, size):
        if region[1] > 600:
            raise OSError("unplugged")
        return super().cut(region, size)


@pytest.mark.parametrize(
    ("frame", "time_s", "cause"),
    [
        (Unplugged(scene()), 0.1, "unplugged"),
        (ArrayFrame(scene()), -1, "backwards"),
        (
            TiledFrame(SIZE, [Tile(scene(), (1000, 0, 3000, 1400)), *cut_up(scene())]),
            0.1,
            "outside the 2000×1400",
        ),
        (TiledFrame((100_000, 100_000), []), 0.1, "past the limit"),
        (TiledFrame(SIZE, [Tile(b"", (0, 0, *SIZE))] * 40), 0.1, "layers of tiles"),
        (TiledFrame(SIZE, []), 0.1, "none of the frame's tiles came"),
    ],
)
def test_a_bad_large_frame_costs_that_frame_only(stream, frame, time_s, cause):
    before = stream.track(ArrayFrame(scene()), 0)
    if isinstance(frame, Unplugged):
        time_s = 0.5
    with pytest.raises(DroppedError, match=cause):
        stream.track(frame, time_s)
    assert stream.track(ArrayFrame(scene()), 0.6).tracks.ids.tolist() == before.tracks.ids.tolist()


def test_a_floor_model_takes_no_tiles(client):
    with client.stream("floor", model="floor") as stream:
        for frame in ArrayFrame(scene()), TiledFrame(SIZE, cut_up(scene())):
            with pytest.raises(InputError, match="not tiles"):
                stream.track(frame, 0)


def test_a_large_frame_that_never_ends_is_answered(server):
    tile = pb.Tile(frame=raw_frame(scene()[:350, :500]), right_px=500, bottom_px=350)
    large = pb.LargeFrame(width_px=SIZE[0], height_px=SIZE[1])
    parts = [pb.FrameSet(sequence=n, time_us=n, large_frame=large, tiles=[tile], more=True) for n in (1, 2)]
    assert ["never ended" in result.drop.message for result in converse(server, parts, model="blocks")] == [
        True
    ] * 2

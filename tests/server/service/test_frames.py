import io
import struct

import cv2
import numpy as np
import pytest
from PIL import Image

from footfall import BoxDetections, FloorDetections
from footfall.errors import DroppedError, InputError, NotFoundError
from tests.server.service.wire import metric
from tests.toys import CAPACITY, box_at, picture

PERSON = picture((10, 10))
JPEG = cv2.imencode(".jpg", PERSON)[1].tobytes()


def claiming_size(jpeg, width, height):
    header = jpeg.index(b"\xff\xc0") + 5
    return jpeg[:header] + struct.pack(">HH", height, width) + jpeg[header + 4 :]


@pytest.mark.parametrize("encoding", ["raw", "jpeg", "png"])
@pytest.mark.parametrize("channels", ["bgr", "rgb"])
@pytest.mark.parametrize("scale", [1, 5])
def test_boxes_are_in_the_pixels_of_the_frame_however_it_travels(client, encoding, channels, scale):
    image = picture((10, 12), scale=scale)
    with client.stream("frames", encoding=encoding, channels=channels) as stream:
        (track,) = stream.track(image if channels == "bgr" else image[..., ::-1], 0.04).tracks
    assert track.box == pytest.approx(np.multiply(box_at(10, 12), scale), abs=0.01)


def test_exif_orientation_is_ignored(client):
    exif, file = Image.Exif(), io.BytesIO()
    exif[0x0112] = 6
    Image.fromarray(PERSON[..., ::-1]).save(file, "JPEG", exif=exif, quality=95)
    with client.stream("exif") as stream:
        (track,) = stream.track(file.getvalue(), 0).tracks
    assert track.box == pytest.approx(box_at(10, 10), abs=0.01)


@pytest.mark.parametrize(
    ("frames", "time_s", "reason", "cause"),
    [
        (b"", 2, "undecodable", "neither JPEG nor PNG"),
        (b"<html>401</html>", 2, "undecodable", "neither JPEG nor PNG"),
        (JPEG[: len(JPEG) // 2], 2, "undecodable", "damaged or cut short"),
        (claiming_size(JPEG, 39_266, 29_140), 2, "too_large", "39266×29140"),
        ({"south": PERSON}, 2, "unknown_camera", "'south'; this stream has north"),
        ({"north": PERSON, "south": PERSON}, 2, "invalid", "one camera"),
        (PERSON, 0.5, "bad_time", "runs backwards"),
        (PERSON, 4e9, "bad_time", "leaps"),
    ],
)
def test_a_bad_frame_costs_that_frame_only(server, client, frames, time_s, reason, cause):
    drops = metric(server, "footfall_drops_total", reason=reason)
    with client.stream("bad") as stream:
        for moment in (1.7, 1.8, 1.9):
            stream.track({"north": PERSON}, moment)
        with pytest.raises(DroppedError, match=cause) as caught:
            stream.track(frames, time_s)
        assert stream.track({"north": PERSON}, 2.1).tracks.ids.tolist() == [1]
    assert caught.value.reason == reason
    assert metric(server, "footfall_drops_total", reason=reason) == drops + 1


def test_a_nan_box_costs_that_box_only(server, client):
    rejected = metric(server, "footfall_detections_rejected_total")
    found = BoxDetections([[10, 10, 50, 90], [np.nan, 0, 5, 5], [90, 90, 80, 70]], [0.9] * 3)
    with client.stream("nan") as stream:
        results = [stream.track(found, frame / 25) for frame in range(3)]
    assert [result.tracks.ids.tolist() for result in results] == [[1]] * 3
    assert "NaN" in results[0].warnings[0]
    assert metric(server, "footfall_detections_rejected_total") == rejected + 6


def test_a_stream_gives_the_same_tracks_beside_others_good_and_bad(client):
    walk = [(picture((5 + step, 10), (30 - step, 20)), step / 10) for step in range(12)]

    def outputs(results):
        return [(result.tracks.ids.tolist(), result.tracks.boxes.tolist()) for result in results]

    with client.stream("alone") as stream:
        alone = outputs(stream.track_all(walk))
    beside = []
    with client.stream("good") as good, client.stream("other") as other:
        for step, (image, time_s) in enumerate(walk):
            list(other.track_all([(b"junk", time_s), (picture((step, 5)), time_s + 0.01)]))
            beside.append(good.track(image, time_s))
        assert good.epoch != other.epoch
    assert outputs(beside) == alone
    assert alone[-1][0] == [1, 2]


def test_an_id_survives_a_change_of_resolution(client):
    with client.stream("resized") as stream:
        results = [
            stream.track(picture((10, 10), scale=scale), step / 10) for step, scale in enumerate([1, 1, 3])
        ]
    (track,) = results[-1].tracks
    assert (track.id, track.observed) == (1, True)
    assert track.box == pytest.approx(np.multiply(box_at(10, 10), 3), abs=0.1)
    assert "now 960×720" in results[-1].warnings[0]


def test_a_full_detector_says_so(client):
    with client.stream("crowd") as stream:
        assert not stream.track(PERSON, 0).warnings
        crowd = picture(*[(3 + 5 * person, 10) for person in range(CAPACITY + 1)])
        assert f"at most {CAPACITY} people" in stream.track(crowd, 0.1).warnings[0]


def test_ended_tracks_are_listed_and_their_ids_do_not_return(client):
    somebody, nobody = FloorDetections([[1, 2]], [0.9]), FloorDetections([], [])
    with client.stream("visits") as stream:
        script = [somebody] * 5 + [nobody] * 120 + [somebody] * 5
        results = list(stream.track_all((found, step / 2) for step, found in enumerate(script)))
    assert [ended for result in results for ended in result.ended_ids] == [1]
    assert results[60].tracks.positions_m.shape == (0, 2)
    assert [(track.id, track.position_m) for track in results[-1].tracks] == [(2, pytest.approx((1, 2)))]


def test_scores_too_low_to_start_a_track_get_a_warning(client):
    with client.stream("weak") as stream:
        results = stream.track_all((BoxDetections([[0, 0, 9, 20]], [0.05]), step / 25) for step in range(60))
        (warning,) = [warning for result in results for warning in result.warnings]
    assert "no track has started" in warning


class TestFloorModel:
    def test_a_bad_view_costs_only_its_camera(self, client):
        with client.stream("site", model="floor") as stream:
            assert stream.cameras == ["C1", "C2", "C3", "C4"]
            result = stream.track({"C1": b"junk", "C2": PERSON, "C3": PERSON[:100]}, 0)
        assert result.missing_cameras == ("C1", "C3", "C4")
        assert "camera C1: the frame cannot be decoded" in result.warnings[0]
        assert "another aspect ratio" in result.warnings[1]
        assert [track.position_m for track in result.tracks] == [pytest.approx((1, 1))]

    def test_another_resolution_of_the_same_shape_is_rescaled(self, client):
        with client.stream("site", model="floor") as stream:
            result = stream.track({"C1": picture((10, 20), scale=2)}, 0)
        assert result.tracks.positions_m.tolist() == [pytest.approx([1, 2])]
        assert "640×480" in result.warnings[0]

    def test_a_misspelt_camera_is_refused(self, client):
        with (
            client.stream("site", model="floor") as stream,
            pytest.raises(DroppedError, match=r"'c2'.*C1, C2"),
        ):
            stream.track({"C1": PERSON, "c2": PERSON}, 0)

    def test_cameras_may_be_renamed_and_left_out(self, client, toy_site):
        door = toy_site.cameras[2].model_copy(update={"name": "door"})
        site = toy_site.model_copy(update={"cameras": (door,)})
        with client.stream("site", model="floor", site=site) as stream:
            result = stream.track(PERSON, 0)
        assert (stream.cameras, len(result.tracks), result.missing_cameras) == (["door"], 1, ())

    def test_a_moved_camera_is_refused(self, client, toy_site):
        moved = toy_site.cameras[0].perturbed(np.random.default_rng(0), 3, 0.5)
        site = toy_site.model_copy(update={"cameras": (moved, *toy_site.cameras[1:])})
        with pytest.raises(InputError, match=r"another site.*C1"):
            client.stream("site", model="floor", site=site)


def test_only_loaded_models_can_be_named(client, toy_models):
    for name in ("nonesuch", "colour", str(toy_models / "boxes")):
        with pytest.raises(NotFoundError, match="it has: boxes, slow, floor"):
            client.stream("unknown", model=name)

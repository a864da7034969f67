import json

import numpy as np
import pytest

from footfall.commands.options import FrameRange
from footfall.errors import InputError
from footfall.images import encode_jpeg
from footfall_models.dynamictrack.data.formats import read_frames

BODY, HEAD, CROWD = [20, 10, 20, 60], [26, 10, 8, 10], [100, 0, 50, 50]
SIZE = {"width": 200, "height": 100}


def fractions(box):
    left, top, width, height = box
    return {
        "tl": {"x": left / 200, "y": top / 100},
        "br": {"x": (left + width) / 200, "y": (top + height) / 100},
    }


def coco(*boxes, category=1, **more):
    return [{"image_id": 7, "category_id": category, "bbox": box, **more} for box in boxes]


PANDA_PERSON = {"category": "person", "rects": {"full body": fractions(BODY), "head": fractions(HEAD)}}
PANDA_TRACKS = [
    {"frames": [{"frame id": 1, "rect": fractions(box), "occlusion": state}]}
    for box, state in ((BODY, "normal"), (CROWD, "disappear"))
]
LAYOUTS = {
    "CrowdHuman": {
        "Images/a,b.jpg": None,
        "annotation_train.odgt": {
            "ID": "a,b",
            "gtboxes": [
                {"tag": "person", "fbox": BODY, "hbox": HEAD},
                {"tag": "mask", "fbox": CROWD, "hbox": CROWD},
            ],
        },
    },
    "COCO": {
        "train/a.jpg": None,
        "annotations/instances_train.json": {
            "categories": [{"id": 1, "name": "Person"}, {"id": 2, "name": "head"}, {"id": 3, "name": "car"}],
            "images": [{"id": 7, "file_name": "a.jpg", **SIZE}],
            "annotations": coco(BODY)
            + coco(CROWD, iscrowd=1)
            + coco(HEAD, category=2)
            + coco(BODY, category=3),
        },
    },
    "PANDA stills": {
        "image_train/01/a.jpg": None,
        "image_annos/person_bbox_train.json": {
            "01/a.jpg": {
                "image size": SIZE,
                "objects list": [PANDA_PERSON, {"category": "crowd", "rect": fractions(CROWD)}],
            }
        },
    },
    "PANDA video": {
        "video_train/01/a.jpg": None,
        "video_annos/01/seqinfo.json": {"imWidth": 200, "imHeight": 100, "imUrls": ["a.jpg"]},
        "video_annos/01/tracks.json": PANDA_TRACKS,
    },
    "MOTChallenge": {
        "train/s/img1/000001.jpg": None,
        "train/s/gt/gt.txt": "1,1,20,10,20,60,1,1,1\n1,2,100,0,50,50,0,8,1\n",
    },
}


def written(folder, files):
    for name, content in files.items():
        (path := folder / name).parent.mkdir(parents=True, exist_ok=True)
        if content is None:
            path.write_bytes(encode_jpeg(np.zeros((100, 200, 3), np.uint8)))
        else:
            path.write_text(
                content if isinstance(content, str) else json.dumps(content), encoding="utf-8-sig"
            )
    return folder


@pytest.mark.parametrize("name", LAYOUTS)
def test_every_layout_gives_the_same_labels(tmp_path, name):
    (frame,) = read_frames(written(tmp_path, LAYOUTS[name]), FrameRange())
    has_heads = name not in ("PANDA video", "MOTChallenge")
    assert frame.image.is_file()
    assert frame.labels.counted.tolist() == [[True, has_heads], [False, False]]
    assert frame.labels.boxes[:, 0] == pytest.approx(np.array([[20, 10, 40, 70], [100, 0, 150, 50]]), abs=1)
    assert frame.labels.boxes[0, 1] == pytest.approx(
        [26, 10, 34, 20] if has_heads else [np.nan] * 4, nan_ok=True
    )


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"a.jpg": None}, "has no labels"),
        (
            {"annotation_train.odgt": LAYOUTS["CrowdHuman"]["annotation_train.odgt"]},
            "a,b.jpg, which is nowhere",
        ),
        ({"x.odgt": "{broken"}, "line 1 of"),
        ({"a.json": {}, "b.json": {}}, "several label files"),
    ],
)
def test_a_wrong_folder_is_explained(tmp_path, files, cause):
    with pytest.raises(InputError, match=cause):
        list(read_frames(written(tmp_path, files), FrameRange()))

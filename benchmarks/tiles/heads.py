"""On crowded simulated scenes of unseen seeds: pairing by embedding against position, and what heads add."""

import numpy as np
import typer

from benchmarks.report import print_header, print_row
from footfall.files import Table
from footfall_models.dynamictrack.data.simulated import labels_of
from footfall_models.dynamictrack.metrics import FALSE, ious, match
from footfall_server.demo.footage import Simulated, truth_table
from footfall_server.detection.catalog import find_package
from footfall_server.detection.models import BoxDetector
from footfall_server.scoring import pool, score
from footfall_server.simulation import Scene, gigapixel_scene
from footfall_server.tracking import BoxTracker
from footfall_server.tracking.pairing import pair_heads

FPS, FRAMES = 10.0, 60
SIZE = 768, 576
PERSON_PX = 100


def right_and_wrong(found, owners: np.ndarray, labels) -> tuple[int, int]:
    """Among the pairs whose body and head are both confident and are each somebody's."""
    people, heads_of = (
        match(*part, labels, index)
        for index, part in enumerate([(found.boxes, found.scores), (found.heads, found.head_scores)])
    )
    pairs = np.flatnonzero(owners >= 0)
    pairs = pairs[(people[owners[pairs]] > FALSE) & (heads_of[pairs] > FALSE)]
    pairs = pairs[(found.scores[owners[pairs]] >= 0.5) & (found.head_scores[pairs] >= 0.5)]
    right = int((people[owners[pairs]] == heads_of[pairs]).sum())
    return right, len(pairs) - right


def knot_region(scene: Scene) -> tuple[int, int, int, int]:
    """Around the near person with most neighbours, at the scale where that person is PERSON_PX tall."""
    boxes = scene.shot().sightings().boxes
    near = boxes[boxes[:, 3] - boxes[:, 1] > PERSON_PX]
    box = near[(ious(near, boxes) > 0).sum(axis=1).argmax()]
    half = np.multiply(SIZE, (box[3] - box[1]) / PERSON_PX / 2)
    return tuple(
        np.concatenate([(box[:2] + box[2:]) / 2 + way * half for way in (-1, 1)]).astype(int).tolist()
    )


def main(model: str = "crowd", first_seed: int = 1, seeds: int = 6) -> None:
    detector = BoxDetector(find_package(model), "auto")
    ways = "bodies alone", "heads paired by position", "heads paired by embedding"
    scores, pairs = {way: [] for way in ways}, dict.fromkeys(ways[1:], np.zeros(2, int))
    for seed in range(first_seed, first_seed + seeds):
        scene = gigapixel_scene(seed, 1000, (16_000, 9_000), 12, 10)
        region, trackers = knot_region(scene), {way: BoxTracker() for way in ways}
        steps, truths = {way: [] for way in ways}, []
        for capture in Simulated(
            scene, lambda one, region=region: one.shot().view(region, SIZE), FPS, FRAMES
        ):
            view = capture.content
            found = detector.detect(view.image, SIZE)
            truths.append((view.ids, view.boxes))
            for way, owners in zip(
                ways, (None, pair_heads(found.boxes, found.heads), found.head_owners), strict=True
            ):
                heads = {}
                if owners is not None:
                    heads = {"heads": found.heads, "head_scores": found.head_scores, "head_owners": owners}
                    pairs[way] = pairs[way] + right_and_wrong(found, owners, labels_of(view))
                steps[way].append(
                    trackers[way].update(
                        found.boxes, found.scores, capture.time_s, embeddings=found.embeddings, **heads
                    )
                )
        for way in ways:
            scores[way].append(
                score(truth_table(truths, "boxes"), Table.from_tracks(enumerate(steps[way], 1)))
            )
    print_header("", "Right pairs", "Wrong pairs", "MOTA", "IDF1", "Switches")
    for way in ways:
        pooled = pool(scores[way])
        print_row(way, *pairs.get(way, ("", "")), f"{pooled.mota:.1f}", f"{pooled.idf1:.1f}", pooled.switches)


if __name__ == "__main__":
    typer.run(main)

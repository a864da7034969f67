"""A graph's detections on labelled images, and how right they are."""

from collections.abc import Sequence

import numpy as np

from footfall.images import read_image, resize, size_of
from footfall.progress import progress_bar
from footfall_models.dynamictrack.data.labels import BODY, HEAD, Labels
from footfall_models.dynamictrack.data.pictures import Picture
from footfall_models.dynamictrack.metrics import Ranking, match, well_paired
from footfall_models.dynamictrack.selection import LEAST_SIDE_PX, OUTPUTS
from footfall_server.detection.package import InputConvention
from footfall_server.detection.runtime import Graph
from footfall_server.detection.tags import Detected, pair_by_tags

MIN_RAW_SCORE = 0.1


def as_input(picture: Picture, convention: InputConvention) -> tuple[np.ndarray, Labels]:
    """As the server would feed it: a window as it is, and a whole frame stretched to an input size."""
    image = read_image(picture.path)
    if picture.at_scale:
        width, height = np.maximum(np.add(picture.size, 1) // 2 * 2, LEAST_SIDE_PX) - picture.size
        return np.pad(image, [(0, height), (0, width), (0, 0)]), picture.labels.taught(picture.size)
    size = convention.size_for(picture.size)
    return resize(image, size), picture.labels.moved(np.divide(size, picture.size)).within(size)


def detect(graph: Graph, image: np.ndarray) -> list[Detected]:
    """Bodies, and heads if the graph has them, with raw scores."""
    found = {name: output[0] for name, output in graph.run({"images": image[None]}).items()}
    parts = []
    for boxes, scores, tags in OUTPUTS:
        if boxes in found:
            keep = found[scores] >= MIN_RAW_SCORE
            own_tags = found.get(tags, np.empty((len(keep), 0)))
            parts.append(
                Detected(found[boxes][keep] * (size_of(image) * 2), found[scores][keep], own_tags[keep])
            )
    return parts


def judge(found: Sequence[Detected], labels: Labels) -> dict[str, Ranking]:
    """One image's rankings, by the prefix of their figures' names."""
    rows = [match(one.boxes, one.scores, labels, part) for part, one in enumerate(found)]
    rankings = {"": Ranking.of(found[BODY].scores, rows[BODY], rows[BODY] >= 0, labels)}
    if len(found) > HEAD:
        paired = well_paired(rows[BODY], found[HEAD].boxes, pair_by_tags(found[BODY], found[HEAD]), labels)
        rankings["head_"] = Ranking.of(found[HEAD].scores, rows[HEAD], rows[HEAD] >= 0, labels, HEAD)
        rankings["pair_"] = Ranking.of(found[BODY].scores, rows[BODY], paired, labels)
    return rankings


def judge_all(
    graph: Graph, pictures: Sequence[Picture], convention: InputConvention
) -> list[dict[str, Ranking]]:
    with progress_bar() as bar:
        task = bar.add_task(f"Checking {graph.path.name}", total=len(pictures), note="")
        inputs = (as_input(picture, convention) for picture in bar.track(pictures, task_id=task))
        return [judge(detect(graph, image), labels) for image, labels in inputs]


def pooled(judged: Sequence[dict[str, Ranking]]) -> dict[str, Ranking]:
    return {prefix: Ranking.pool([image[prefix] for image in judged]) for prefix in judged[0]}


def figures(rankings: dict[str, Ranking]) -> dict[str, float]:
    """In percent."""
    precisions = {f"{prefix}ap": ranking.average_precision() for prefix, ranking in rankings.items()}
    return precisions | {f"{prefix}mr2": ranking.miss_rate() for prefix, ranking in rankings.items()}

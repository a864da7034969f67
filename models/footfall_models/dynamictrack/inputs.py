"""The input sizes that a package asks its server for."""

import math
from collections.abc import Sequence

import numpy as np

from footfall.images import Size
from footfall_models.dynamictrack.data.pictures import Picture
from footfall_server.detection.package import InputConvention

USUAL_SIZES = ((1024, 576), (768, 576), (576, 1024))
TILE_SIZE = (384, 384)
SHORTEST_PERSON_PX = 30
SMALL_PERSON_PX = 44
"""What the footage's smaller people, its fifth percentile, are shrunk to."""
MOST_PIXELS = 1920 * 1088
SIDE_STEP, LEAST_STEPS = 32, 3
LIKE_ASPECTS = 1.05


def _own_size(frames: Sequence[Picture]) -> Size:
    """The footage's usual shape, as small as its people allow."""
    width, height = sorted((frame.size for frame in frames), key=lambda size: size[0] / size[1])[
        len(frames) // 2
    ]
    shares = np.concatenate([frame.labels.heights_px / frame.size[1] for frame in frames])
    scale = SMALL_PERSON_PX / (np.percentile(shares, 5) * height)
    scale = min(scale, 1, math.sqrt(MOST_PIXELS / (width * height)))
    width, height = (
        SIDE_STEP * max(LEAST_STEPS, round(side * scale / SIDE_STEP)) for side in (width, height)
    )
    return width, height


def input_convention(pictures: Sequence[Picture], tile_batch: int) -> InputConvention:
    frames = [picture for picture in pictures if not picture.at_scale and len(picture.labels.heights_px)]
    sizes = [_own_size(frames)] if frames else []
    for width, height in USUAL_SIZES:
        if all(
            abs(math.log(width / height * other[1] / other[0])) > math.log(LIKE_ASPECTS) for other in sizes
        ):
            sizes.append((width, height))
    return InputConvention(
        sizes=tuple(sizes), tile_size=TILE_SIZE, tile_batch=tile_batch, shortest_person_px=SHORTEST_PERSON_PX
    )

"""Loaded packages: pixels in, detections out. They hold no stream's state, so streams share them."""

import math
import time
from collections.abc import Sequence

import numpy as np

from footfall.detections import BoxDetections, Detections, FloorDetections
from footfall.errors import DeviceError, InputError
from footfall.images import Size, resize
from footfall_server.detection.colours import colours_of
from footfall_server.detection.devices import Device
from footfall_server.detection.hosts import Place, host_of
from footfall_server.detection.package import Package
from footfall_server.detection.runtime import choose_precision
from footfall_server.detection.tags import Detected, pair_by_tags

LOWEST_SCORE = 0.05
CROWDED_SHARE = 0.8
PADDING_GREY = 128
# A frame is tiled if it is larger than 1080p and a single pass would shrink its area more than this.
WHOLE_FRAME_PIXELS = 2_500_000
MOST_SHRINKING = 4.5
EMBEDDING_BATCH = 8


class Model:
    outputs: tuple[str, ...]
    frame_batch = 1
    """How many streams' frames one run can take."""

    def __init__(
        self,
        package: Package,
        place: Place,
        batch: int = 1,
        other_shapes: Sequence[tuple[int, int, int, int]] = (),
    ) -> None:
        host = host_of(place)
        self.package = package
        self.name = package.name
        self.device, self.runs_in_flight = host.device, host.runs_in_flight
        self.precision = choose_precision(package, self.device)
        self.image_shapes = [(batch, height, width, 3) for width, height in package.manifest.input.sizes]
        self.image_shapes += [
            shape for shape in dict.fromkeys(other_shapes) if shape not in self.image_shapes
        ]
        self.graph = host.load(package.graph(self.precision), self.image_shapes)
        if missing := {"images", *self.outputs} - {*self.graph.input_shapes, *self.graph.output_names}:
            raise InputError(f"{self.graph.path} lacks the inputs or outputs {', '.join(sorted(missing))}")

    def input_size(self, frame_size: Size) -> Size:
        return self.package.manifest.input.size_for(frame_size)

    def feeds(self, images: np.ndarray) -> dict[str, np.ndarray]:
        return {"images": images}

    def warm_up(self) -> float:
        """Run every shape once, the only proof that the device works. Returns the seconds taken."""
        started = time.perf_counter()
        try:
            for shape in self.image_shapes:
                self.graph.warm_up(self.feeds(np.zeros(shape, np.uint8)))
        except Exception as error:  # ONNX Runtime's errors share no base class
            raise DeviceError(f"model {self.name} does not run on {self.device}: {error}") from None
        return time.perf_counter() - started


class Detector(Model):
    _capacity = 0
    """The most people that the graph can report in one image or frame set; known once it has run."""

    def crowding_warning(self, found: Detections) -> str | None:
        if np.count_nonzero(np.asarray(found.scores) >= 0.5) < CROWDED_SHARE * self._capacity:
            return None
        return (
            f"model {self.name} reports at most {self._capacity} people and is near that: some may be missing"
        )

    def _confident(self, raw_scores: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        mapping = self.package.manifest.score_mapping
        assert mapping
        self._capacity = len(raw_scores)
        scores = mapping(raw_scores)
        keep = scores >= LOWEST_SCORE
        return keep, scores[keep]


class BoxDetector(Detector):
    outputs = ("boxes", "scores")

    def __init__(self, package: Package, place: Place) -> None:
        convention, host = package.manifest.input, host_of(place)
        self.tile_size = convention.tile_size or convention.sizes[0]
        self.shortest_person_px = convention.shortest_person_px
        # A CPU gains nothing from a batch, and would pay for the padding of the last.
        self.tile_batch = 1 if host.device is Device.CPU else convention.tile_batch
        self.frame_batch = min(host.frame_batch, convention.tile_batch)
        shapes = [(self.frame_batch, height, width, 3) for width, height in convention.sizes]
        super().__init__(package, host, other_shapes=[*shapes, (self.tile_batch, *self.tile_size[::-1], 3)])

    def needs_tiles(self, frame_size: Size) -> bool:
        input_pixels = math.prod(self.input_size(frame_size))
        return math.prod(frame_size) > max(WHOLE_FRAME_PIXELS, MOST_SHRINKING * input_pixels)

    def detect(self, image: np.ndarray, frame_size: Size) -> BoxDetections:
        """`image` has one of the input sizes; the boxes are in the pixels of `frame_size`."""
        return self.detect_frames([(image, frame_size)])[0]

    def detect_frames(self, frames: Sequence[tuple[np.ndarray, Size]]) -> list[BoxDetections]:
        """Up to `frame_batch` images of one size. Several are padded to a full batch: new shapes are slow."""
        images = [image for image, _ in frames]
        batch = (
            images[0][None]
            if len(images) == 1
            else np.stack(images + images[:1] * (self.frame_batch - len(images)))
        )
        found = self.graph.run(self.feeds(batch))
        return [
            self._read(found, batch, index, np.zeros(2), np.array(size))
            for index, (_, size) in enumerate(frames)
        ]

    def detect_tiles(self, images: Sequence[np.ndarray], regions: np.ndarray) -> list[BoxDetections]:
        """Up to `tile_batch` images, none larger than a tile; the boxes are in the frame's pixels."""
        batch = np.full((self.tile_batch, *self.tile_size[::-1], 3), PADDING_GREY, np.uint8)
        for index, image in enumerate(images):
            batch[index, : image.shape[0], : image.shape[1]] = image
        found = self.graph.run(self.feeds(batch))
        return [
            self._read(
                found,
                batch,
                index,
                region[:2],
                (region[2:] - region[:2]) * self.tile_size / image.shape[1::-1],
            )
            for index, (image, region) in enumerate(zip(images, regions, strict=True))
        ]

    def _read(
        self,
        found: dict[str, np.ndarray],
        batch: np.ndarray,
        index: int,
        origin: np.ndarray,
        extent: np.ndarray,
    ) -> BoxDetections:
        def confident(boxes: str, scores: str) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
            keep, kept_scores = self._confident(found[scores][index])
            return found[boxes][index, keep] * np.tile(extent, 2) + np.tile(origin, 2), kept_scores, keep

        boxes, scores, keep = confident("boxes", "scores")
        looks = colours_of(batch[index], found["boxes"][index, keep])
        if "heads" not in found:
            return BoxDetections(boxes, scores, looks)
        heads, head_scores, keep_heads = confident("heads", "head_scores")
        owners = None
        if "tags" in found:
            owners = pair_by_tags(
                Detected(boxes, scores, found["tags"][index, keep]),
                Detected(heads, head_scores, found["head_tags"][index, keep_heads]),
            )
        return BoxDetections(boxes, scores, looks, heads, head_scores, owners)


class FloorDetector(Detector):
    outputs = ("positions_m", "scores")

    def __init__(self, package: Package, place: Place) -> None:
        assert package.manifest.site
        self.site = package.manifest.site
        super().__init__(package, place, batch=len(self.site.cameras))

    def feeds(self, images: np.ndarray) -> dict[str, np.ndarray]:
        return {"images": images, "present": np.ones(len(images), np.float32)}

    def detect(self, views: Sequence[np.ndarray | None]) -> FloorDetections:
        """One view of the input size for each camera of the site, or None for one that is missing."""
        feeds = self.feeds(np.zeros(self.image_shapes[0], np.uint8))
        for camera, view in enumerate(views):
            if view is None:
                feeds["present"][camera] = 0
            else:
                feeds["images"][camera] = view
        found = self.graph.run(feeds)
        keep, scores = self._confident(found["scores"])
        return FloorDetections(found["positions_m"][keep], scores)


class Embedder(Model):
    outputs = ("embeddings",)

    def __init__(self, package: Package, place: Place) -> None:
        super().__init__(package, place, batch=EMBEDDING_BATCH)
        # An imported graph may have fixed another batch size.
        fixed = self.graph.input_shapes["images"][0]
        self.image_shapes = [
            (fixed if isinstance(fixed, int) else EMBEDDING_BATCH, *self.image_shapes[0][1:])
        ]

    def embed(self, image: np.ndarray, boxes: np.ndarray) -> np.ndarray | None:
        """A vector for each box, from its crop."""
        height, width = image.shape[:2]
        corners = np.nan_to_num(boxes).round()
        starts = corners[:, :2].clip(0, (width - 1, height - 1)).astype(int)
        ends = corners[:, 2:].clip(starts + 1, (width, height)).astype(int)
        crops = [
            image[top:bottom, left:right] for (left, top), (right, bottom) in zip(starts, ends, strict=True)
        ]
        batch = np.zeros(self.image_shapes[0], np.uint8)
        vectors = []
        for first in range(0, len(crops), len(batch)):
            group = crops[first : first + len(batch)]
            batch[: len(group)] = [resize(crop, self.package.manifest.input.sizes[0]) for crop in group]
            vectors.append(self.graph.run(self.feeds(batch))["embeddings"][: len(group)])
        return np.concatenate(vectors) if vectors else None


def load_model(package: Package, place: Place) -> Model:
    kinds = {"boxes": BoxDetector, "floor": FloorDetector, "embedding": Embedder}
    return kinds[package.manifest.kind](package, place)

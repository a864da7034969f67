"""From frames to detections: which way a stream takes follows from its model and its site."""

from typing import Protocol

from footfall.detections import Detections
from footfall.errors import InputError
from footfall.site import Layout, Site
from footfall.site.model import layout_from_toml
from footfall.v1 import tracker_pb2 as pb
from footfall_server.detection.models import BoxDetector, Detector, FloorDetector
from footfall_server.service.engine import Engine
from footfall_server.service.floor_views import FloorViews
from footfall_server.service.fused_views import FusedViews
from footfall_server.service.job import Job
from footfall_server.service.single_view import SingleView


class Views(Protocol):
    @property
    def detector(self) -> Detector: ...

    @property
    def cameras(self) -> tuple[str, ...]: ...

    def check(self, job: Job) -> None:
        """Refuse, before any work is spent on them, frames that this stream cannot use."""

    async def detect(self, job: Job) -> Detections: ...


def open_views(engine: Engine, opening: pb.Open) -> tuple[Views | None, Layout]:
    """There are no views on a server without a detector, whose streams bring ready detections."""
    detector = engine.detector(opening.model)
    layout = layout_from_toml(opening.site_toml) if opening.site_toml else None
    if isinstance(detector, FloorDetector):
        if opening.embedding_model:
            raise InputError(
                f"an embedding model describes boxes, and model {detector.name} finds floor positions"
            )
        layout = layout or detector.site
        return FloorViews(engine, detector, layout if isinstance(layout, Site) else detector.site), layout
    if not isinstance(detector, BoxDetector):
        return None, layout or Layout()
    if isinstance(layout, Site):
        return FusedViews(engine, detector, opening.embedding_model, layout), layout
    return SingleView(engine, detector, opening.embedding_model), layout or Layout()

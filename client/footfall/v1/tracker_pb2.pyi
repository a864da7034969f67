from google.protobuf.internal import containers as _containers
from google.protobuf.internal import enum_type_wrapper as _enum_type_wrapper
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable, Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class TrackerPreset(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    TRACKER_PRESET_UNSPECIFIED: _ClassVar[TrackerPreset]
    TRACKER_PRESET_DEFAULT: _ClassVar[TrackerPreset]
    TRACKER_PRESET_PAPER: _ClassVar[TrackerPreset]

class Mode(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    MODE_UNSPECIFIED: _ClassVar[Mode]
    MODE_REPLAY: _ClassVar[Mode]
    MODE_LIVE: _ClassVar[Mode]

class Encoding(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    ENCODING_UNSPECIFIED: _ClassVar[Encoding]
    ENCODING_JPEG: _ClassVar[Encoding]
    ENCODING_PNG: _ClassVar[Encoding]
    ENCODING_RAW_RGB: _ClassVar[Encoding]
    ENCODING_RAW_BGR: _ClassVar[Encoding]

class Space(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    SPACE_UNSPECIFIED: _ClassVar[Space]
    SPACE_BOXES: _ClassVar[Space]
    SPACE_FLOOR: _ClassVar[Space]

class DropReason(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    DROP_REASON_UNSPECIFIED: _ClassVar[DropReason]
    DROP_REASON_INVALID: _ClassVar[DropReason]
    DROP_REASON_UNDECODABLE: _ClassVar[DropReason]
    DROP_REASON_UNKNOWN_CAMERA: _ClassVar[DropReason]
    DROP_REASON_BAD_TIME: _ClassVar[DropReason]
    DROP_REASON_TOO_LARGE: _ClassVar[DropReason]
    DROP_REASON_OVERLOAD: _ClassVar[DropReason]
    DROP_REASON_DETECTOR_FAILED: _ClassVar[DropReason]
    DROP_REASON_CANCELLED: _ClassVar[DropReason]
TRACKER_PRESET_UNSPECIFIED: TrackerPreset
TRACKER_PRESET_DEFAULT: TrackerPreset
TRACKER_PRESET_PAPER: TrackerPreset
MODE_UNSPECIFIED: Mode
MODE_REPLAY: Mode
MODE_LIVE: Mode
ENCODING_UNSPECIFIED: Encoding
ENCODING_JPEG: Encoding
ENCODING_PNG: Encoding
ENCODING_RAW_RGB: Encoding
ENCODING_RAW_BGR: Encoding
SPACE_UNSPECIFIED: Space
SPACE_BOXES: Space
SPACE_FLOOR: Space
DROP_REASON_UNSPECIFIED: DropReason
DROP_REASON_INVALID: DropReason
DROP_REASON_UNDECODABLE: DropReason
DROP_REASON_UNKNOWN_CAMERA: DropReason
DROP_REASON_BAD_TIME: DropReason
DROP_REASON_TOO_LARGE: DropReason
DROP_REASON_OVERLOAD: DropReason
DROP_REASON_DETECTOR_FAILED: DropReason
DROP_REASON_CANCELLED: DropReason

class TrackRequest(_message.Message):
    __slots__ = ("open", "frame_set")
    OPEN_FIELD_NUMBER: _ClassVar[int]
    FRAME_SET_FIELD_NUMBER: _ClassVar[int]
    open: Open
    frame_set: FrameSet
    def __init__(self, open: _Optional[_Union[Open, _Mapping]] = ..., frame_set: _Optional[_Union[FrameSet, _Mapping]] = ...) -> None: ...

class TrackResponse(_message.Message):
    __slots__ = ("opened", "result", "tiles_wanted")
    OPENED_FIELD_NUMBER: _ClassVar[int]
    RESULT_FIELD_NUMBER: _ClassVar[int]
    TILES_WANTED_FIELD_NUMBER: _ClassVar[int]
    opened: Opened
    result: Result
    tiles_wanted: TilesWanted
    def __init__(self, opened: _Optional[_Union[Opened, _Mapping]] = ..., result: _Optional[_Union[Result, _Mapping]] = ..., tiles_wanted: _Optional[_Union[TilesWanted, _Mapping]] = ...) -> None: ...

class Open(_message.Message):
    __slots__ = ("stream", "model", "site_toml", "tracker", "mode", "embedding_model")
    STREAM_FIELD_NUMBER: _ClassVar[int]
    MODEL_FIELD_NUMBER: _ClassVar[int]
    SITE_TOML_FIELD_NUMBER: _ClassVar[int]
    TRACKER_FIELD_NUMBER: _ClassVar[int]
    MODE_FIELD_NUMBER: _ClassVar[int]
    EMBEDDING_MODEL_FIELD_NUMBER: _ClassVar[int]
    stream: str
    model: str
    site_toml: str
    tracker: TrackerPreset
    mode: Mode
    embedding_model: str
    def __init__(self, stream: _Optional[str] = ..., model: _Optional[str] = ..., site_toml: _Optional[str] = ..., tracker: _Optional[_Union[TrackerPreset, str]] = ..., mode: _Optional[_Union[Mode, str]] = ..., embedding_model: _Optional[str] = ...) -> None: ...

class Opened(_message.Message):
    __slots__ = ("epoch", "model", "cameras", "window")
    EPOCH_FIELD_NUMBER: _ClassVar[int]
    MODEL_FIELD_NUMBER: _ClassVar[int]
    CAMERAS_FIELD_NUMBER: _ClassVar[int]
    WINDOW_FIELD_NUMBER: _ClassVar[int]
    epoch: str
    model: str
    cameras: _containers.RepeatedScalarFieldContainer[str]
    window: int
    def __init__(self, epoch: _Optional[str] = ..., model: _Optional[str] = ..., cameras: _Optional[_Iterable[str]] = ..., window: _Optional[int] = ...) -> None: ...

class FrameSet(_message.Message):
    __slots__ = ("sequence", "time_us", "frames", "boxes", "floor", "withheld", "more", "large_frame", "tiles")
    SEQUENCE_FIELD_NUMBER: _ClassVar[int]
    TIME_US_FIELD_NUMBER: _ClassVar[int]
    FRAMES_FIELD_NUMBER: _ClassVar[int]
    BOXES_FIELD_NUMBER: _ClassVar[int]
    FLOOR_FIELD_NUMBER: _ClassVar[int]
    WITHHELD_FIELD_NUMBER: _ClassVar[int]
    MORE_FIELD_NUMBER: _ClassVar[int]
    LARGE_FRAME_FIELD_NUMBER: _ClassVar[int]
    TILES_FIELD_NUMBER: _ClassVar[int]
    sequence: int
    time_us: int
    frames: _containers.RepeatedCompositeFieldContainer[Frame]
    boxes: BoxDetections
    floor: FloorDetections
    withheld: Drop
    more: bool
    large_frame: LargeFrame
    tiles: _containers.RepeatedCompositeFieldContainer[Tile]
    def __init__(self, sequence: _Optional[int] = ..., time_us: _Optional[int] = ..., frames: _Optional[_Iterable[_Union[Frame, _Mapping]]] = ..., boxes: _Optional[_Union[BoxDetections, _Mapping]] = ..., floor: _Optional[_Union[FloorDetections, _Mapping]] = ..., withheld: _Optional[_Union[Drop, _Mapping]] = ..., more: _Optional[bool] = ..., large_frame: _Optional[_Union[LargeFrame, _Mapping]] = ..., tiles: _Optional[_Iterable[_Union[Tile, _Mapping]]] = ...) -> None: ...

class LargeFrame(_message.Message):
    __slots__ = ("width_px", "height_px", "overview", "ask")
    WIDTH_PX_FIELD_NUMBER: _ClassVar[int]
    HEIGHT_PX_FIELD_NUMBER: _ClassVar[int]
    OVERVIEW_FIELD_NUMBER: _ClassVar[int]
    ASK_FIELD_NUMBER: _ClassVar[int]
    width_px: int
    height_px: int
    overview: Frame
    ask: bool
    def __init__(self, width_px: _Optional[int] = ..., height_px: _Optional[int] = ..., overview: _Optional[_Union[Frame, _Mapping]] = ..., ask: _Optional[bool] = ...) -> None: ...

class Tile(_message.Message):
    __slots__ = ("frame", "left_px", "top_px", "right_px", "bottom_px")
    FRAME_FIELD_NUMBER: _ClassVar[int]
    LEFT_PX_FIELD_NUMBER: _ClassVar[int]
    TOP_PX_FIELD_NUMBER: _ClassVar[int]
    RIGHT_PX_FIELD_NUMBER: _ClassVar[int]
    BOTTOM_PX_FIELD_NUMBER: _ClassVar[int]
    frame: Frame
    left_px: int
    top_px: int
    right_px: int
    bottom_px: int
    def __init__(self, frame: _Optional[_Union[Frame, _Mapping]] = ..., left_px: _Optional[int] = ..., top_px: _Optional[int] = ..., right_px: _Optional[int] = ..., bottom_px: _Optional[int] = ...) -> None: ...

class TilesWanted(_message.Message):
    __slots__ = ("sequence", "regions_px", "sizes_px")
    SEQUENCE_FIELD_NUMBER: _ClassVar[int]
    REGIONS_PX_FIELD_NUMBER: _ClassVar[int]
    SIZES_PX_FIELD_NUMBER: _ClassVar[int]
    sequence: int
    regions_px: _containers.RepeatedScalarFieldContainer[int]
    sizes_px: _containers.RepeatedScalarFieldContainer[int]
    def __init__(self, sequence: _Optional[int] = ..., regions_px: _Optional[_Iterable[int]] = ..., sizes_px: _Optional[_Iterable[int]] = ...) -> None: ...

class Frame(_message.Message):
    __slots__ = ("camera", "time_us", "data", "encoding", "width_px", "height_px")
    CAMERA_FIELD_NUMBER: _ClassVar[int]
    TIME_US_FIELD_NUMBER: _ClassVar[int]
    DATA_FIELD_NUMBER: _ClassVar[int]
    ENCODING_FIELD_NUMBER: _ClassVar[int]
    WIDTH_PX_FIELD_NUMBER: _ClassVar[int]
    HEIGHT_PX_FIELD_NUMBER: _ClassVar[int]
    camera: str
    time_us: int
    data: bytes
    encoding: Encoding
    width_px: int
    height_px: int
    def __init__(self, camera: _Optional[str] = ..., time_us: _Optional[int] = ..., data: _Optional[bytes] = ..., encoding: _Optional[_Union[Encoding, str]] = ..., width_px: _Optional[int] = ..., height_px: _Optional[int] = ...) -> None: ...

class BoxDetections(_message.Message):
    __slots__ = ("boxes_px", "scores", "embeddings", "heads_px", "head_scores", "head_owners")
    BOXES_PX_FIELD_NUMBER: _ClassVar[int]
    SCORES_FIELD_NUMBER: _ClassVar[int]
    EMBEDDINGS_FIELD_NUMBER: _ClassVar[int]
    HEADS_PX_FIELD_NUMBER: _ClassVar[int]
    HEAD_SCORES_FIELD_NUMBER: _ClassVar[int]
    HEAD_OWNERS_FIELD_NUMBER: _ClassVar[int]
    boxes_px: _containers.RepeatedScalarFieldContainer[float]
    scores: _containers.RepeatedScalarFieldContainer[float]
    embeddings: _containers.RepeatedScalarFieldContainer[float]
    heads_px: _containers.RepeatedScalarFieldContainer[float]
    head_scores: _containers.RepeatedScalarFieldContainer[float]
    head_owners: _containers.RepeatedScalarFieldContainer[int]
    def __init__(self, boxes_px: _Optional[_Iterable[float]] = ..., scores: _Optional[_Iterable[float]] = ..., embeddings: _Optional[_Iterable[float]] = ..., heads_px: _Optional[_Iterable[float]] = ..., head_scores: _Optional[_Iterable[float]] = ..., head_owners: _Optional[_Iterable[int]] = ...) -> None: ...

class FloorDetections(_message.Message):
    __slots__ = ("positions_m", "scores", "embeddings")
    POSITIONS_M_FIELD_NUMBER: _ClassVar[int]
    SCORES_FIELD_NUMBER: _ClassVar[int]
    EMBEDDINGS_FIELD_NUMBER: _ClassVar[int]
    positions_m: _containers.RepeatedScalarFieldContainer[float]
    scores: _containers.RepeatedScalarFieldContainer[float]
    embeddings: _containers.RepeatedScalarFieldContainer[float]
    def __init__(self, positions_m: _Optional[_Iterable[float]] = ..., scores: _Optional[_Iterable[float]] = ..., embeddings: _Optional[_Iterable[float]] = ...) -> None: ...

class Result(_message.Message):
    __slots__ = ("sequence", "time_us", "tracks", "drop", "missing_cameras", "warnings", "timings", "missing_regions_px", "windows")
    SEQUENCE_FIELD_NUMBER: _ClassVar[int]
    TIME_US_FIELD_NUMBER: _ClassVar[int]
    TRACKS_FIELD_NUMBER: _ClassVar[int]
    DROP_FIELD_NUMBER: _ClassVar[int]
    MISSING_CAMERAS_FIELD_NUMBER: _ClassVar[int]
    WARNINGS_FIELD_NUMBER: _ClassVar[int]
    TIMINGS_FIELD_NUMBER: _ClassVar[int]
    MISSING_REGIONS_PX_FIELD_NUMBER: _ClassVar[int]
    WINDOWS_FIELD_NUMBER: _ClassVar[int]
    sequence: int
    time_us: int
    tracks: Tracks
    drop: Drop
    missing_cameras: _containers.RepeatedScalarFieldContainer[str]
    warnings: _containers.RepeatedScalarFieldContainer[str]
    timings: Timings
    missing_regions_px: _containers.RepeatedScalarFieldContainer[int]
    windows: int
    def __init__(self, sequence: _Optional[int] = ..., time_us: _Optional[int] = ..., tracks: _Optional[_Union[Tracks, _Mapping]] = ..., drop: _Optional[_Union[Drop, _Mapping]] = ..., missing_cameras: _Optional[_Iterable[str]] = ..., warnings: _Optional[_Iterable[str]] = ..., timings: _Optional[_Union[Timings, _Mapping]] = ..., missing_regions_px: _Optional[_Iterable[int]] = ..., windows: _Optional[int] = ...) -> None: ...

class Tracks(_message.Message):
    __slots__ = ("ids", "scores", "observed", "velocities", "boxes_px", "positions_m", "space", "ended_ids")
    IDS_FIELD_NUMBER: _ClassVar[int]
    SCORES_FIELD_NUMBER: _ClassVar[int]
    OBSERVED_FIELD_NUMBER: _ClassVar[int]
    VELOCITIES_FIELD_NUMBER: _ClassVar[int]
    BOXES_PX_FIELD_NUMBER: _ClassVar[int]
    POSITIONS_M_FIELD_NUMBER: _ClassVar[int]
    SPACE_FIELD_NUMBER: _ClassVar[int]
    ENDED_IDS_FIELD_NUMBER: _ClassVar[int]
    ids: _containers.RepeatedScalarFieldContainer[int]
    scores: _containers.RepeatedScalarFieldContainer[float]
    observed: _containers.RepeatedScalarFieldContainer[bool]
    velocities: _containers.RepeatedScalarFieldContainer[float]
    boxes_px: _containers.RepeatedScalarFieldContainer[float]
    positions_m: _containers.RepeatedScalarFieldContainer[float]
    space: Space
    ended_ids: _containers.RepeatedScalarFieldContainer[int]
    def __init__(self, ids: _Optional[_Iterable[int]] = ..., scores: _Optional[_Iterable[float]] = ..., observed: _Optional[_Iterable[bool]] = ..., velocities: _Optional[_Iterable[float]] = ..., boxes_px: _Optional[_Iterable[float]] = ..., positions_m: _Optional[_Iterable[float]] = ..., space: _Optional[_Union[Space, str]] = ..., ended_ids: _Optional[_Iterable[int]] = ...) -> None: ...

class Drop(_message.Message):
    __slots__ = ("reason", "message")
    REASON_FIELD_NUMBER: _ClassVar[int]
    MESSAGE_FIELD_NUMBER: _ClassVar[int]
    reason: DropReason
    message: str
    def __init__(self, reason: _Optional[_Union[DropReason, str]] = ..., message: _Optional[str] = ...) -> None: ...

class Timings(_message.Message):
    __slots__ = ("queue_us", "decode_us", "detect_us", "track_us", "total_us")
    QUEUE_US_FIELD_NUMBER: _ClassVar[int]
    DECODE_US_FIELD_NUMBER: _ClassVar[int]
    DETECT_US_FIELD_NUMBER: _ClassVar[int]
    TRACK_US_FIELD_NUMBER: _ClassVar[int]
    TOTAL_US_FIELD_NUMBER: _ClassVar[int]
    queue_us: int
    decode_us: int
    detect_us: int
    track_us: int
    total_us: int
    def __init__(self, queue_us: _Optional[int] = ..., decode_us: _Optional[int] = ..., detect_us: _Optional[int] = ..., track_us: _Optional[int] = ..., total_us: _Optional[int] = ...) -> None: ...

class ListModelsRequest(_message.Message):
    __slots__ = ()
    def __init__(self) -> None: ...

class ListModelsResponse(_message.Message):
    __slots__ = ("models",)
    MODELS_FIELD_NUMBER: _ClassVar[int]
    models: _containers.RepeatedCompositeFieldContainer[Model]
    def __init__(self, models: _Optional[_Iterable[_Union[Model, _Mapping]]] = ...) -> None: ...

class Model(_message.Message):
    __slots__ = ("name", "kind", "architecture", "device", "precision", "site_toml")
    NAME_FIELD_NUMBER: _ClassVar[int]
    KIND_FIELD_NUMBER: _ClassVar[int]
    ARCHITECTURE_FIELD_NUMBER: _ClassVar[int]
    DEVICE_FIELD_NUMBER: _ClassVar[int]
    PRECISION_FIELD_NUMBER: _ClassVar[int]
    SITE_TOML_FIELD_NUMBER: _ClassVar[int]
    name: str
    kind: str
    architecture: str
    device: str
    precision: str
    site_toml: str
    def __init__(self, name: _Optional[str] = ..., kind: _Optional[str] = ..., architecture: _Optional[str] = ..., device: _Optional[str] = ..., precision: _Optional[str] = ..., site_toml: _Optional[str] = ...) -> None: ...

class ListStreamsRequest(_message.Message):
    __slots__ = ()
    def __init__(self) -> None: ...

class ListStreamsResponse(_message.Message):
    __slots__ = ("streams",)
    STREAMS_FIELD_NUMBER: _ClassVar[int]
    streams: _containers.RepeatedCompositeFieldContainer[StreamStatus]
    def __init__(self, streams: _Optional[_Iterable[_Union[StreamStatus, _Mapping]]] = ...) -> None: ...

class StreamStatus(_message.Message):
    __slots__ = ("name", "epoch", "model", "frame_sets_tracked", "frame_sets_dropped", "frame_sets_queued", "tracks")
    NAME_FIELD_NUMBER: _ClassVar[int]
    EPOCH_FIELD_NUMBER: _ClassVar[int]
    MODEL_FIELD_NUMBER: _ClassVar[int]
    FRAME_SETS_TRACKED_FIELD_NUMBER: _ClassVar[int]
    FRAME_SETS_DROPPED_FIELD_NUMBER: _ClassVar[int]
    FRAME_SETS_QUEUED_FIELD_NUMBER: _ClassVar[int]
    TRACKS_FIELD_NUMBER: _ClassVar[int]
    name: str
    epoch: str
    model: str
    frame_sets_tracked: int
    frame_sets_dropped: int
    frame_sets_queued: int
    tracks: int
    def __init__(self, name: _Optional[str] = ..., epoch: _Optional[str] = ..., model: _Optional[str] = ..., frame_sets_tracked: _Optional[int] = ..., frame_sets_dropped: _Optional[int] = ..., frame_sets_queued: _Optional[int] = ..., tracks: _Optional[int] = ...) -> None: ...

from google.protobuf.internal import containers as _containers
from google.protobuf.internal import enum_type_wrapper as _enum_type_wrapper
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable, Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class Checkpoints(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    CHECKPOINTS_UNSPECIFIED: _ClassVar[Checkpoints]
    CHECKPOINTS_PERIODIC: _ClassVar[Checkpoints]
    CHECKPOINTS_EVERY_RESULT: _ClassVar[Checkpoints]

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

class EventKind(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    EVENT_KIND_UNSPECIFIED: _ClassVar[EventKind]
    EVENT_KIND_ENTER: _ClassVar[EventKind]
    EVENT_KIND_EXIT: _ClassVar[EventKind]
    EVENT_KIND_FORWARD: _ClassVar[EventKind]
    EVENT_KIND_BACKWARD: _ClassVar[EventKind]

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
CHECKPOINTS_UNSPECIFIED: Checkpoints
CHECKPOINTS_PERIODIC: Checkpoints
CHECKPOINTS_EVERY_RESULT: Checkpoints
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
EVENT_KIND_UNSPECIFIED: EventKind
EVENT_KIND_ENTER: EventKind
EVENT_KIND_EXIT: EventKind
EVENT_KIND_FORWARD: EventKind
EVENT_KIND_BACKWARD: EventKind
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
    __slots__ = ("opened", "result", "tiles_wanted", "received", "checkpoint")
    OPENED_FIELD_NUMBER: _ClassVar[int]
    RESULT_FIELD_NUMBER: _ClassVar[int]
    TILES_WANTED_FIELD_NUMBER: _ClassVar[int]
    RECEIVED_FIELD_NUMBER: _ClassVar[int]
    CHECKPOINT_FIELD_NUMBER: _ClassVar[int]
    opened: Opened
    result: Result
    tiles_wanted: TilesWanted
    received: Received
    checkpoint: Checkpoint
    def __init__(self, opened: _Optional[_Union[Opened, _Mapping]] = ..., result: _Optional[_Union[Result, _Mapping]] = ..., tiles_wanted: _Optional[_Union[TilesWanted, _Mapping]] = ..., received: _Optional[_Union[Received, _Mapping]] = ..., checkpoint: _Optional[_Union[Checkpoint, _Mapping]] = ...) -> None: ...

class Open(_message.Message):
    __slots__ = ("stream", "model", "site_toml", "tracker", "mode", "embedding_model", "checkpoints", "resume")
    STREAM_FIELD_NUMBER: _ClassVar[int]
    MODEL_FIELD_NUMBER: _ClassVar[int]
    SITE_TOML_FIELD_NUMBER: _ClassVar[int]
    TRACKER_FIELD_NUMBER: _ClassVar[int]
    MODE_FIELD_NUMBER: _ClassVar[int]
    EMBEDDING_MODEL_FIELD_NUMBER: _ClassVar[int]
    CHECKPOINTS_FIELD_NUMBER: _ClassVar[int]
    RESUME_FIELD_NUMBER: _ClassVar[int]
    stream: str
    model: str
    site_toml: str
    tracker: TrackerPreset
    mode: Mode
    embedding_model: str
    checkpoints: Checkpoints
    resume: Resume
    def __init__(self, stream: _Optional[str] = ..., model: _Optional[str] = ..., site_toml: _Optional[str] = ..., tracker: _Optional[_Union[TrackerPreset, str]] = ..., mode: _Optional[_Union[Mode, str]] = ..., embedding_model: _Optional[str] = ..., checkpoints: _Optional[_Union[Checkpoints, str]] = ..., resume: _Optional[_Union[Resume, _Mapping]] = ...) -> None: ...

class Resume(_message.Message):
    __slots__ = ("checkpoint", "answered_sequence", "highest_id")
    CHECKPOINT_FIELD_NUMBER: _ClassVar[int]
    ANSWERED_SEQUENCE_FIELD_NUMBER: _ClassVar[int]
    HIGHEST_ID_FIELD_NUMBER: _ClassVar[int]
    checkpoint: Checkpoint
    answered_sequence: int
    highest_id: int
    def __init__(self, checkpoint: _Optional[_Union[Checkpoint, _Mapping]] = ..., answered_sequence: _Optional[int] = ..., highest_id: _Optional[int] = ...) -> None: ...

class Checkpoint(_message.Message):
    __slots__ = ("format_version", "stream", "epoch", "sequence", "setup", "arrays", "crc32")
    FORMAT_VERSION_FIELD_NUMBER: _ClassVar[int]
    STREAM_FIELD_NUMBER: _ClassVar[int]
    EPOCH_FIELD_NUMBER: _ClassVar[int]
    SEQUENCE_FIELD_NUMBER: _ClassVar[int]
    SETUP_FIELD_NUMBER: _ClassVar[int]
    ARRAYS_FIELD_NUMBER: _ClassVar[int]
    CRC32_FIELD_NUMBER: _ClassVar[int]
    format_version: int
    stream: str
    epoch: str
    sequence: int
    setup: str
    arrays: _containers.RepeatedCompositeFieldContainer[Array]
    crc32: int
    def __init__(self, format_version: _Optional[int] = ..., stream: _Optional[str] = ..., epoch: _Optional[str] = ..., sequence: _Optional[int] = ..., setup: _Optional[str] = ..., arrays: _Optional[_Iterable[_Union[Array, _Mapping]]] = ..., crc32: _Optional[int] = ...) -> None: ...

class Array(_message.Message):
    __slots__ = ("name", "type", "shape", "data")
    NAME_FIELD_NUMBER: _ClassVar[int]
    TYPE_FIELD_NUMBER: _ClassVar[int]
    SHAPE_FIELD_NUMBER: _ClassVar[int]
    DATA_FIELD_NUMBER: _ClassVar[int]
    name: str
    type: str
    shape: _containers.RepeatedScalarFieldContainer[int]
    data: bytes
    def __init__(self, name: _Optional[str] = ..., type: _Optional[str] = ..., shape: _Optional[_Iterable[int]] = ..., data: _Optional[bytes] = ...) -> None: ...

class Received(_message.Message):
    __slots__ = ("sequence",)
    SEQUENCE_FIELD_NUMBER: _ClassVar[int]
    sequence: int
    def __init__(self, sequence: _Optional[int] = ...) -> None: ...

class Opened(_message.Message):
    __slots__ = ("epoch", "model", "cameras", "window", "credit", "resumed", "not_resumed")
    EPOCH_FIELD_NUMBER: _ClassVar[int]
    MODEL_FIELD_NUMBER: _ClassVar[int]
    CAMERAS_FIELD_NUMBER: _ClassVar[int]
    WINDOW_FIELD_NUMBER: _ClassVar[int]
    CREDIT_FIELD_NUMBER: _ClassVar[int]
    RESUMED_FIELD_NUMBER: _ClassVar[int]
    NOT_RESUMED_FIELD_NUMBER: _ClassVar[int]
    epoch: str
    model: str
    cameras: _containers.RepeatedScalarFieldContainer[str]
    window: int
    credit: int
    resumed: bool
    not_resumed: str
    def __init__(self, epoch: _Optional[str] = ..., model: _Optional[str] = ..., cameras: _Optional[_Iterable[str]] = ..., window: _Optional[int] = ..., credit: _Optional[int] = ..., resumed: _Optional[bool] = ..., not_resumed: _Optional[str] = ...) -> None: ...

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
    __slots__ = ("sequence", "time_us", "tracks", "drop", "missing_cameras", "warnings", "timings", "missing_regions_px", "windows", "events", "zones", "lines", "disagreements_m", "suspect_cameras")
    class DisagreementsMEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: float
        def __init__(self, key: _Optional[str] = ..., value: _Optional[float] = ...) -> None: ...
    SEQUENCE_FIELD_NUMBER: _ClassVar[int]
    TIME_US_FIELD_NUMBER: _ClassVar[int]
    TRACKS_FIELD_NUMBER: _ClassVar[int]
    DROP_FIELD_NUMBER: _ClassVar[int]
    MISSING_CAMERAS_FIELD_NUMBER: _ClassVar[int]
    WARNINGS_FIELD_NUMBER: _ClassVar[int]
    TIMINGS_FIELD_NUMBER: _ClassVar[int]
    MISSING_REGIONS_PX_FIELD_NUMBER: _ClassVar[int]
    WINDOWS_FIELD_NUMBER: _ClassVar[int]
    EVENTS_FIELD_NUMBER: _ClassVar[int]
    ZONES_FIELD_NUMBER: _ClassVar[int]
    LINES_FIELD_NUMBER: _ClassVar[int]
    DISAGREEMENTS_M_FIELD_NUMBER: _ClassVar[int]
    SUSPECT_CAMERAS_FIELD_NUMBER: _ClassVar[int]
    sequence: int
    time_us: int
    tracks: Tracks
    drop: Drop
    missing_cameras: _containers.RepeatedScalarFieldContainer[str]
    warnings: _containers.RepeatedScalarFieldContainer[str]
    timings: Timings
    missing_regions_px: _containers.RepeatedScalarFieldContainer[int]
    windows: int
    events: _containers.RepeatedCompositeFieldContainer[Event]
    zones: _containers.RepeatedCompositeFieldContainer[ZoneCount]
    lines: _containers.RepeatedCompositeFieldContainer[LineCount]
    disagreements_m: _containers.ScalarMap[str, float]
    suspect_cameras: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, sequence: _Optional[int] = ..., time_us: _Optional[int] = ..., tracks: _Optional[_Union[Tracks, _Mapping]] = ..., drop: _Optional[_Union[Drop, _Mapping]] = ..., missing_cameras: _Optional[_Iterable[str]] = ..., warnings: _Optional[_Iterable[str]] = ..., timings: _Optional[_Union[Timings, _Mapping]] = ..., missing_regions_px: _Optional[_Iterable[int]] = ..., windows: _Optional[int] = ..., events: _Optional[_Iterable[_Union[Event, _Mapping]]] = ..., zones: _Optional[_Iterable[_Union[ZoneCount, _Mapping]]] = ..., lines: _Optional[_Iterable[_Union[LineCount, _Mapping]]] = ..., disagreements_m: _Optional[_Mapping[str, float]] = ..., suspect_cameras: _Optional[_Iterable[str]] = ...) -> None: ...

class Event(_message.Message):
    __slots__ = ("kind", "name", "track_id", "dwell_s")
    KIND_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    TRACK_ID_FIELD_NUMBER: _ClassVar[int]
    DWELL_S_FIELD_NUMBER: _ClassVar[int]
    kind: EventKind
    name: str
    track_id: int
    dwell_s: float
    def __init__(self, kind: _Optional[_Union[EventKind, str]] = ..., name: _Optional[str] = ..., track_id: _Optional[int] = ..., dwell_s: _Optional[float] = ...) -> None: ...

class ZoneCount(_message.Message):
    __slots__ = ("name", "ids", "dwell_s", "entries", "exits", "total_dwell_s")
    NAME_FIELD_NUMBER: _ClassVar[int]
    IDS_FIELD_NUMBER: _ClassVar[int]
    DWELL_S_FIELD_NUMBER: _ClassVar[int]
    ENTRIES_FIELD_NUMBER: _ClassVar[int]
    EXITS_FIELD_NUMBER: _ClassVar[int]
    TOTAL_DWELL_S_FIELD_NUMBER: _ClassVar[int]
    name: str
    ids: _containers.RepeatedScalarFieldContainer[int]
    dwell_s: _containers.RepeatedScalarFieldContainer[float]
    entries: int
    exits: int
    total_dwell_s: float
    def __init__(self, name: _Optional[str] = ..., ids: _Optional[_Iterable[int]] = ..., dwell_s: _Optional[_Iterable[float]] = ..., entries: _Optional[int] = ..., exits: _Optional[int] = ..., total_dwell_s: _Optional[float] = ...) -> None: ...

class LineCount(_message.Message):
    __slots__ = ("name", "forward", "backward")
    NAME_FIELD_NUMBER: _ClassVar[int]
    FORWARD_FIELD_NUMBER: _ClassVar[int]
    BACKWARD_FIELD_NUMBER: _ClassVar[int]
    name: str
    forward: int
    backward: int
    def __init__(self, name: _Optional[str] = ..., forward: _Optional[int] = ..., backward: _Optional[int] = ...) -> None: ...

class Tracks(_message.Message):
    __slots__ = ("ids", "scores", "observed", "velocities", "boxes_px", "positions_m", "space", "ended_ids", "views")
    IDS_FIELD_NUMBER: _ClassVar[int]
    SCORES_FIELD_NUMBER: _ClassVar[int]
    OBSERVED_FIELD_NUMBER: _ClassVar[int]
    VELOCITIES_FIELD_NUMBER: _ClassVar[int]
    BOXES_PX_FIELD_NUMBER: _ClassVar[int]
    POSITIONS_M_FIELD_NUMBER: _ClassVar[int]
    SPACE_FIELD_NUMBER: _ClassVar[int]
    ENDED_IDS_FIELD_NUMBER: _ClassVar[int]
    VIEWS_FIELD_NUMBER: _ClassVar[int]
    ids: _containers.RepeatedScalarFieldContainer[int]
    scores: _containers.RepeatedScalarFieldContainer[float]
    observed: _containers.RepeatedScalarFieldContainer[bool]
    velocities: _containers.RepeatedScalarFieldContainer[float]
    boxes_px: _containers.RepeatedScalarFieldContainer[float]
    positions_m: _containers.RepeatedScalarFieldContainer[float]
    space: Space
    ended_ids: _containers.RepeatedScalarFieldContainer[int]
    views: _containers.RepeatedCompositeFieldContainer[ViewBoxes]
    def __init__(self, ids: _Optional[_Iterable[int]] = ..., scores: _Optional[_Iterable[float]] = ..., observed: _Optional[_Iterable[bool]] = ..., velocities: _Optional[_Iterable[float]] = ..., boxes_px: _Optional[_Iterable[float]] = ..., positions_m: _Optional[_Iterable[float]] = ..., space: _Optional[_Union[Space, str]] = ..., ended_ids: _Optional[_Iterable[int]] = ..., views: _Optional[_Iterable[_Union[ViewBoxes, _Mapping]]] = ...) -> None: ...

class ViewBoxes(_message.Message):
    __slots__ = ("camera", "rows", "boxes_px")
    CAMERA_FIELD_NUMBER: _ClassVar[int]
    ROWS_FIELD_NUMBER: _ClassVar[int]
    BOXES_PX_FIELD_NUMBER: _ClassVar[int]
    camera: str
    rows: _containers.RepeatedScalarFieldContainer[int]
    boxes_px: _containers.RepeatedScalarFieldContainer[float]
    def __init__(self, camera: _Optional[str] = ..., rows: _Optional[_Iterable[int]] = ..., boxes_px: _Optional[_Iterable[float]] = ...) -> None: ...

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

class WatchRequest(_message.Message):
    __slots__ = ("stream",)
    STREAM_FIELD_NUMBER: _ClassVar[int]
    stream: str
    def __init__(self, stream: _Optional[str] = ...) -> None: ...

class WatchResponse(_message.Message):
    __slots__ = ("epoch", "result", "skipped")
    EPOCH_FIELD_NUMBER: _ClassVar[int]
    RESULT_FIELD_NUMBER: _ClassVar[int]
    SKIPPED_FIELD_NUMBER: _ClassVar[int]
    epoch: str
    result: Result
    skipped: int
    def __init__(self, epoch: _Optional[str] = ..., result: _Optional[_Union[Result, _Mapping]] = ..., skipped: _Optional[int] = ...) -> None: ...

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

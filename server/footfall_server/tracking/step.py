"""One frame of either tracker, as a single compiled call."""

import math
from typing import Any

import numpy as np

from footfall_server.tracking import appearance, camera, detections, grid, heads, lifecycle, motion
from footfall_server.tracking.association import ALL, LONE, PAIRED, Sightings, expect_bodies, match
from footfall_server.tracking.compiler import Record, entry_point, kernel
from footfall_server.tracking.store import LOG_WIDTH, NONE, X, Y

# As plain integers, each would make Numba compile its callee a second time.
_NONE_YET: Any = np.int64(0)
_LONE_HEADS: Any = np.int64(LONE)


@kernel
def _remove_ended(
    tracks: np.ndarray, looks: np.ndarray, ended_ids: np.ndarray, ended: int, scene: Record, settings: Record
) -> int:
    """Close the gaps that ended tracks leave, add their IDs to the `ended` so far, and return the count."""
    kept = 0
    for row in range(scene.held):
        if lifecycle.has_ended(tracks[row], settings):
            ended_ids[ended] = tracks[row].id
            ended += tracks[row].id != 0
            continue
        if kept != row:
            tracks[kept] = tracks[row]
            appearance.copy_look(looks, kept, looks, row)
        kept += 1
    scene.held = kept
    return ended


@kernel
def _rematch(
    tracks: np.ndarray,
    looks: np.ndarray,
    seen: Sightings,
    noise: np.ndarray,
    shake: tuple[float, float],
    scene: Record,
    settings: Record,
) -> np.ndarray:
    """Match the bodies afresh, and return the tracks' expectations."""
    for row in range(len(seen.detections)):
        seen.detections[row].track = NONE
    expectations = expect_bodies(tracks, noise, shake[X], shake[Y], scene, settings)
    for kind in range(PAIRED, LONE + 1) if settings.paper else range(ALL, ALL + 1):
        match(expectations, looks, seen, kind, scene, settings)
    return expectations


@kernel
def _match_bodies(
    tracks: np.ndarray,
    looks: np.ndarray,
    seen: Sightings,
    noise: np.ndarray,
    elapsed_s: float,
    scene: Record,
    settings: Record,
) -> np.ndarray:
    """Match, find the camera's shift from the matches, and match again if that could change them."""
    shake = camera.pan(tracks, elapsed_s, scene, settings) if settings.shake else (0.0, 0.0)
    expectations = _rematch(tracks, looks, seen, noise, shake, scene, settings)
    if shake[X] == 0.0:
        return expectations
    jolt = (0.0, 0.0)
    if camera.is_lost(tracks, seen.detections, noise, shake):
        unshaken = expect_bodies(tracks, noise, 0.0, 0.0, scene, settings)
        jolt = camera.find_jolt(tracks, unshaken, seen, settings)
    if jolt[X] or jolt[Y]:
        for axis in range(2):
            camera.move(tracks, axis, jolt[axis], 0.0)
        shake = shake[X] + jolt[X] ** 2 / 16.0, shake[Y] + jolt[Y] ** 2 / 16.0
        expectations = _rematch(tracks, looks, seen, noise, shake, scene, settings)
    mattered = False
    for axis in range(2):
        shift, variance = camera.fit_shift(tracks, seen.detections, noise, axis, shake[axis])
        camera.move(tracks, axis, shift, variance)
        camera.learn(axis, jolt[axis] + shift, elapsed_s, scene, settings)
        mattered |= shake[axis] + shift**2 > noise[axis] * tracks[0].size ** 2
    return _rematch(tracks, looks, seen, noise, (0.0, 0.0), scene, settings) if mattered else expectations


@kernel
def _start_tracks(
    tracks: np.ndarray,
    looks: np.ndarray,
    seen: Sightings,
    noise: np.ndarray,
    elapsed_s: float,
    scene: Record,
    settings: Record,
) -> None:
    found = np.zeros(len(seen.detections) + 1, np.int32)
    held = scene.held
    for row in range(len(seen.detections)):
        body = seen.detections[row]
        if body.track == NONE and body.confidence >= settings.birth_score:
            body.track = held
            motion.start(tracks[held], body, noise, scene, settings)
            _, crowding = lifecycle.surroundings(tracks[held], seen, row, found)
            lifecycle.begin(tracks[held], crowding, elapsed_s, scene, settings)
            appearance.copy_look(looks, held, seen.embeddings, body.row)
            held += 1
    scene.held = held


@kernel
def _report(tracks: np.ndarray, seen: Sightings, scene: Record, settings: Record) -> tuple:
    ids, scores = np.empty(len(tracks), np.int64), np.empty(len(tracks))
    observed = np.empty(len(tracks), np.bool_)
    velocities, places = np.empty((len(tracks), 2)), np.empty((len(tracks), settings.axes))
    found = np.zeros(len(seen.detections) + 1, np.int32)
    rows = np.full(len(tracks), NONE, np.int64)
    for body in seen.detections:
        if body.track != NONE:
            rows[body.track] = body.row
    count = 0
    for row in range(len(tracks)):
        track = tracks[row]
        if (
            track.id == 0
            or track.mean_confidence < settings.report_score
            or lifecycle.has_ended(track, settings)
        ):
            continue
        if track.missed_frames and not lifecycle.is_worth_predicting(track, seen, found, scene, settings):
            continue
        ids[count], scores[count], observed[count] = track.id, track.score, track.unseen_s == 0.0
        rows[count] = rows[row]
        for axis in range(2):
            velocities[count, axis] = track.velocity[axis] + scene.pan[axis]
            places[count, axis] = track.place[axis]
            if settings.axes == 4:
                half = (math.exp(track.place[LOG_WIDTH]) if axis == X else track.size) / 2.0
                places[count, axis] -= half
                places[count, axis + 2] = track.place[axis] + half
        count += 1
    return ids[:count], scores[:count], observed[:count], velocities[:count], rows[:count], places[:count]


@entry_point
def step(
    store: np.ndarray,
    looks: np.ndarray,
    scenes: np.ndarray,
    packed_settings: np.ndarray,
    elapsed_s: float,
    coordinates: np.ndarray,
    scores: np.ndarray,
    embeddings: np.ndarray,
    head_boxes: np.ndarray,
    head_scores: np.ndarray,
    head_owners: np.ndarray,
) -> tuple:
    """Advance the tracks in `store`, which must have room for a new one from every detection."""
    scene, settings = scenes[0], packed_settings[0]
    scale = detections.score_scale(coordinates, scores, scene)
    bodies, rejected = detections.read(coordinates, scores, scale, settings.min_score)
    head_list, rejected_heads = detections.read(head_boxes, head_scores, scale, settings.min_score)
    if len(head_list):
        heads.link(bodies, head_list, head_owners, len(scores))
    appearance.normalise(embeddings)
    seen = Sightings(bodies, grid.build(bodies), embeddings)
    lifecycle.widen_extent(bodies, scene)

    for row in range(scene.held):
        lifecycle.age(store[row], elapsed_s)
    ended_ids = np.empty(scene.held + 1, np.int64)
    ended = _remove_ended(store, looks, ended_ids, _NONE_YET, scene, settings)
    tracks = store[: scene.held]
    noise = motion.detection_noise(scene, settings)
    motion.predict(tracks, elapsed_s, scene, settings)

    expectations = _match_bodies(tracks, looks, seen, noise, elapsed_s, scene, settings)
    if len(head_list):
        heads.expect(tracks, expectations, settings)
        seen_heads = Sightings(head_list, grid.build(head_list), np.empty((0, 0), np.float32))
        match(expectations, looks, seen_heads, _LONE_HEADS, scene, settings)

    motion.observe(tracks, bodies, noise, scene, settings)
    if embeddings.shape[1]:
        appearance.learn(looks, bodies, embeddings, scene)
    for row in range(len(tracks)):
        tracks[row].missed_frames += 1 - tracks[row].unwatched
        tracks[row].unwatched = 0
    _start_tracks(store, looks, seen, noise, elapsed_s, scene, settings)
    for row in range(len(bodies)):
        body = bodies[row]
        if body.track != NONE:
            lifecycle.sighted(store[body.track], body, scene, settings)
            if body.partner != NONE:
                heads.remember(store[body.track], head_list[body.partner])
    for row in range(len(head_list)):
        head = head_list[row]
        if head.track != NONE:
            heads.carry(store[head.track], head, settings)
            lifecycle.sighted(store[head.track], head, scene, settings)
    columns = _report(store[: scene.held], seen, scene, settings)
    if settings.paper:
        ended = _remove_ended(store, looks, ended_ids, ended, scene, settings)
    return columns, ended_ids[:ended], rejected + rejected_heads, scene.held

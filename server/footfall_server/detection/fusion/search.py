"""Which boxes show the same person, and where that person stands.

Every box proposes people along its line of sight. Each proposal gathers the box that fits it best in every
other camera, and is fitted to them all. The best proposals then take their boxes in turn.
"""

import heapq
import math

import numpy as np

from footfall_server.tracking.compiler import Record, entry_point, kernel

NONE = -1
X, Y, STATURE = range(3)

VIEWPOINT = np.dtype(
    [
        ("place", float, 3),
        ("pixel", float),  # in radians
        ("first", np.int64),  # its sights; none if the camera is missing
        ("end", np.int64),
        ("widest", float),
        ("present", np.bool_),
    ],
    align=True,
)

# Hidden feet make a person look farther away, so most proposals are nearer than the box suggests.
_DISTANCE_FACTORS = (1.0, 0.88, 0.76, 0.64, 0.5, 1.13, 1.3)
_PROPOSAL_GAP_M = 0.35
_SLACKS_M = (0.22, 0.08, 0.0)
_REACH_M = 0.9
_MOST_NEIGHBOURS = 48
_LEAST_GAIN = -5.0
_SURE_VIEWS, _SURE_COST = 6, 1.0


@kernel
def _term(
    error: float, slopes: tuple[float, float, float], variance: float, tail: float, system: np.ndarray
) -> float:
    """The cost of one error. It joins the normal equations in `system`, unless that is empty."""
    surprise = 1.0 + error * error / (variance * tail)
    for row in range(len(system)):
        weight = slopes[row] / (variance * surprise)
        for column in range(3):
            system[row, column] += weight * slopes[column]
        system[row, 3] -= weight * error
    return (tail + 1.0) / 2.0 * math.log(surprise)


@kernel
def _gain(
    person: np.ndarray, sight: Record, view: Record, slack_m: float, settings: Record, system: np.ndarray
) -> float:
    """What it is worth that this box shows this person."""
    dx, dy, (ax, ay) = person[X] - view.place[X], person[Y] - view.place[Y], (sight.ahead[X], sight.ahead[Y])
    out_m, height_m, tail = dx * ax + dy * ay, view.place[2], settings.tail
    range_m = math.hypot(out_m, height_m - person[STATURE] / 2.0)
    blur = (settings.pixels * view.pixel * range_m) ** 2

    spread_m = settings.cut_sideways_m if sight.side_cut else settings.sideways_m
    cost = _term(ax * dy - ay * dx, (-ay, ax, 0.0), spread_m**2 + blur + slack_m**2, tail, system)
    if not sight.side_cut:
        error, slope = sight.width * range_m - settings.width_m, sight.width * out_m / range_m
        cost += _term(error, (slope * ax, slope * ay, 0.0), settings.width_spread_m**2 + blur, tail, system)

    outwards, upwards = sight.head[0], sight.head[1]
    error = (person[STATURE] - height_m) * outwards - out_m * upwards
    if sight.head_cut and error > 0.0:
        cost += settings.cut_cost
    else:
        variance = settings.head_m**2 + blur + slack_m**2 / 4.0
        cost += _term(error, (-upwards * ax, -upwards * ay, outwards), variance, tail, system)

    outwards, upwards = sight.foot[0], sight.foot[1]
    error = -height_m * outwards - (out_m - settings.toe_m) * upwards
    variance = settings.foot_m**2 + blur + (slack_m * upwards) ** 2
    unseen = settings.cut_cost if sight.foot_cut else settings.hidden_feet_cost - error
    if error < 0.0 and (sight.foot_cut or error * error > 2.0 * variance * unseen):
        cost += unseen + 100.0 * max(0.0, -error - 0.85 * person[STATURE])
    else:
        cost += _term(error, (-upwards * ax, -upwards * ay, 0.0), variance, tail, system)
    return settings.box_gain + settings.evidence_weight * sight.evidence - cost


@kernel
def _fit(
    person: np.ndarray,
    chosen: np.ndarray,
    sights: np.ndarray,
    views: np.ndarray,
    slack_m: float,
    settings: Record,
    system: np.ndarray,
) -> None:
    """One step of reweighted least squares."""
    for row in range(3):
        for column in range(4):
            system[row, column] = 0.3 if row == column else 0.0
    _term(person[STATURE] - settings.stature_m, (0.0, 0.0, 1.0), settings.stature_spread_m**2, 4.0, system)
    for camera in range(len(views)):
        if chosen[camera] != NONE:
            _gain(person, sights[chosen[camera]], views[camera], slack_m, settings, system)
    for pivot in range(3):
        for row in range(3):
            if row != pivot:
                factor = system[row, pivot] / system[pivot, pivot]
                for column in range(4):
                    system[row, column] -= factor * system[pivot, column]
    for axis in range(3):
        person[axis] += system[axis, 3] / system[axis, axis]


@kernel
def _look(
    person: np.ndarray,
    view: Record,
    sights: np.ndarray,
    taken: np.ndarray,
    slack_m: float,
    settings: Record,
    nothing: np.ndarray,
) -> tuple[int, float, float]:
    """A camera's best free box for a person, its gain, and how far nearer boxes cover the person."""
    dx, dy = person[X] - view.place[X], person[Y] - view.place[Y]
    out_m, azimuth = max(math.hypot(dx, dy), 0.01), math.atan2(dy, dx)
    low, high = view.first, view.end
    while low < high:
        middle = (low + high) // 2
        low, high = (middle + 1, high) if sights[middle].azimuth < azimuth else (low, middle)
    count, width = view.end - view.first, settings.width_m / out_m
    best, best_gain, cover, looked = NONE, -math.inf, 0.0, 0
    for way in (1, -1):
        for step in range(min(count - looked, _MOST_NEIGHBOURS)):
            index = view.first + (low - view.first + (step if way > 0 else -1 - step)) % count
            sight = sights[index]
            turn = abs(sight.azimuth - azimuth)
            turn = min(turn, 2.0 * math.pi - turn)
            if turn > max(_REACH_M / out_m, (view.widest + width) / 2.0):
                break
            looked += 1
            hides_feet = sight.foot_cut or -view.place[2] * sight.foot[0] - out_m * sight.foot[1] > -0.1
            hides_body = (1.2 - view.place[2]) * sight.head[0] - out_m * sight.head[1] < 0.0
            if hides_feet and hides_body and sight.evidence > -1.0:
                cover += min(max((sight.width + width) / 2.0 - turn, 0.0), sight.width, width) / width
            if not taken[index] and turn * out_m < _REACH_M:
                gain = _gain(person, sight, view, slack_m, settings, nothing)
                if gain > best_gain:
                    best, best_gain = index, gain
    return best, best_gain, min(cover, 1.0)


@kernel
def _settle(
    person: np.ndarray,
    chosen: np.ndarray,
    own: int,
    sights: np.ndarray,
    views: np.ndarray,
    taken: np.ndarray,
    visible: np.ndarray,
    grid: np.ndarray,
    settings: Record,
    system: np.ndarray,
) -> float:
    """Move a proposal of box `own` to where its boxes agree, and return what it is worth."""
    total, nothing = 0.0, system[:0]
    for slack_m in _SLACKS_M:
        row = min(max(int((person[Y] - grid[Y]) / grid[2]), 0), visible.shape[0] - 1)
        column = min(max(int((person[X] - grid[X]) / grid[2]), 0), visible.shape[1] - 1)
        error = person[STATURE] - settings.stature_m
        total = -settings.person_cost - _term(
            error, (0.0, 0.0, 0.0), settings.stature_spread_m**2, 4.0, nothing
        )
        for camera in range(len(views)):
            view, share = views[camera], visible[row, column, camera]
            chosen[camera] = NONE
            if camera == sights[own].camera:
                chosen[camera] = own
                total += _gain(person, sights[own], view, slack_m, settings, nothing)
            elif view.present and share >= 0.0:
                best, gain, cover = _look(person, view, sights, taken, slack_m, settings, nothing)
                missed = -settings.miss_cost * share * (1.0 - settings.cover_relief * cover)
                chosen[camera] = best if gain > max(missed, 0.0) else NONE
                total += missed if chosen[camera] == NONE else gain
        for _ in range(2):
            _fit(person, chosen, sights, views, slack_m, settings, system)
    return total


@kernel
def _propose(sights: np.ndarray, views: np.ndarray, settings: Record) -> tuple[np.ndarray, np.ndarray]:
    """People (n, 3) along the lines of sight, and the sight of each."""
    people = np.empty((len(sights) * len(_DISTANCE_FACTORS), 3))
    owners = np.empty(len(people), np.int64)
    count = 0
    for index in range(len(sights)):
        sight = sights[index]
        place = views[sight.camera].place
        out_m = 2.0 * settings.width_m / sight.width
        if sight.foot[1] < 0.0:
            out_m = min(out_m, settings.toe_m - place[2] * sight.foot[0] / sight.foot[1])
        last = 1.0
        for factor in _DISTANCE_FACTORS:
            last = max(last, 1.0) if factor > 1.0 else last
            if factor == 1.0 or abs((factor - last) * out_m) > _PROPOSAL_GAP_M:
                for axis in range(2):
                    people[count, axis] = place[axis] + factor * out_m * sight.ahead[axis]
                people[count, STATURE], owners[count], last = settings.stature_m, index, factor
                count += 1
    return people[:count], owners[:count]


@kernel
def _is_beyond_doubt(gain: float, chosen: np.ndarray, sights: np.ndarray, settings: Record) -> bool:
    """Whether so many boxes agree so well that no later proposal could explain them better."""
    count, perfect = 0, 0.0
    for sight in chosen:
        if sight != NONE:
            count += 1
            perfect += settings.box_gain + settings.evidence_weight * sights[sight].evidence
    return count >= _SURE_VIEWS and gain > perfect - settings.person_cost - _SURE_COST * count


@kernel
def _take(chosen: np.ndarray, taken: np.ndarray) -> None:
    for sight in chosen:
        if sight != NONE:
            taken[sight] = True


@entry_point
def find_people(
    sights: np.ndarray, views: np.ndarray, visible: np.ndarray, grid: np.ndarray, packed_settings: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """All proposals (n, 3), the sight that each has in each camera, their gains, and which were chosen.

    `visible` (rows, columns, cameras) is the share of a person that a camera should see, or -1 where it
    sees nothing of them. `grid` is its origin and the side of a cell.
    """
    settings, system = packed_settings[0], np.empty((3, 4))
    people, owners = _propose(sights, views, settings)
    chosen, gains = np.empty((len(people), len(views)), np.int64), np.empty(len(people))
    taken, accepted = np.zeros(len(sights), np.bool_), np.zeros(len(people), np.bool_)
    queue = [(0.0, 0)][:0]
    first = 0
    for index in range(len(people)):
        own = owners[index]
        first = first if owners[first] == own else index
        gains[index] = -math.inf
        if taken[own]:
            continue
        person = people[index]
        gains[index] = _settle(
            person, chosen[index], own, sights, views, taken, visible, grid, settings, system
        )
        if gains[index] > _LEAST_GAIN:
            heapq.heappush(queue, (-gains[index], index))
        # With many cameras, this spares most of the other boxes their proposals.
        if index + 1 == len(people) or owners[index + 1] != own:
            best = first + gains[first : index + 1].argmax()
            if _is_beyond_doubt(gains[best], chosen[best], sights, settings):
                accepted[best] = True
                _take(chosen[best], taken)
    while len(queue):
        _, index = heapq.heappop(queue)
        if taken[owners[index]]:
            continue
        stale = False
        for sight in chosen[index]:
            stale = stale or (sight != NONE and taken[sight])
        if stale:
            person, own = people[index], owners[index]
            gains[index] = _settle(
                person, chosen[index], own, sights, views, taken, visible, grid, settings, system
            )
            if gains[index] > _LEAST_GAIN:
                heapq.heappush(queue, (-gains[index], index))
        else:
            accepted[index] = True
            _take(chosen[index], taken)
    return people, chosen, gains, accepted

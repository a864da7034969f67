"""On Terrace's test frames: what calibrating from eight noisy points costs, and how soon a knock is named."""

from itertools import product

import numpy as np

from benchmarks.footage import BUILD, TERRACE, TERRACE_FPS, TERRACE_TEST, terrace_site
from benchmarks.report import print_header, print_row
from footfall.detections import BoxDetections
from footfall.errors import InputError
from footfall.files import Table, read_table
from footfall.images import decode
from footfall.local import GENERAL_DETECTOR
from footfall.site import Camera, Floor, Site
from footfall.site.resection import resect
from footfall.sources.cameras import open_cameras
from footfall_server.detection.catalog import find_package
from footfall_server.detection.fusion.disagreement import Disagreement
from footfall_server.detection.fusion.rig import Rig
from footfall_server.detection.models import BoxDetector
from footfall_server.detection.tiling.whole import detect_frame
from footfall_server.scoring import score
from footfall_server.tracking import FloorTracker

POINTS, NOISE_PX, SEEDS = 8, 1.0, range(20)
KNOCK_DEG, KNOCK_FRAME = 3, 3400

Found = dict[int, list[BoxDetections]]


def detections(site: Site) -> Found:
    """The general detector's, kept in build/ because they take minutes."""
    if not (path := BUILD / "terrace-boxes.npy").exists():
        detector, rows = BoxDetector(find_package(GENERAL_DETECTOR), "auto"), []
        for capture in open_cameras([TERRACE], site, site, TERRACE_FPS, TERRACE_TEST):
            for index, jpeg in enumerate(capture.content.values()):
                found = detect_frame(detector, decode(jpeg))
                rows += [
                    (capture.frame, index, *box, one)
                    for box, one in zip(found.boxes, found.scores, strict=True)
                ]
        np.save(path, rows)
    table = np.load(path)
    views = {
        int(frame): [
            table[(table[:, 0] == frame) & (table[:, 1] == index)] for index in range(len(site.cameras))
        ]
        for frame in np.unique(table[:, 0])
    }
    return {
        frame: [BoxDetections(rows[:, 2:6], rows[:, 6]) for rows in each] for frame, each in views.items()
    }


def moda(site: Site, found: Found) -> float:
    rig, tracker, steps = Rig(site), FloorTracker(), []
    for frame, views in found.items():
        fused = rig.fuse(views)
        steps.append((frame, tracker.update(fused.positions_m, fused.scores, frame / TERRACE_FPS)))
    return score(read_table(TERRACE / "truth.csv").only(found), Table.from_tracks(steps)).moda


def recalibrated(camera: Camera, floor: Floor, random: np.random.Generator) -> Camera:
    """From random points of the floor in its view, with an unknown focal length. Refusals are printed."""
    while True:
        places_m = np.insert(random.uniform(*floor.corners_m, (500, 2)), 2, 0, axis=1)
        places_m = places_m[camera.sees(places_m)][:POINTS]
        pixels = camera.project(places_m)[0] + random.normal(0, NOISE_PX, (POINTS, 2))
        try:
            return resect(camera.name, (camera.width_px, camera.height_px), pixels, places_m[:, :2]).camera
        except InputError as error:
            print(f"refused: {error}")


def naming(site: Site, knocked: Site, found: Found) -> tuple[str, str]:
    """Who is named first, and how long after the knock."""
    rigs = Rig(site), Rig(knocked)
    watch = Disagreement(rigs[0])
    for frame, views in found.items():
        watch._rig = rig = rigs[frame >= KNOCK_FRAME]
        watch._cameras = rig.site.cameras
        watch.add(frame / TERRACE_FPS, [True] * len(views), rig.fuse(views))
        if watch.suspects:
            return ", ".join(watch.suspects), f"{(frame - KNOCK_FRAME) / TERRACE_FPS:.1f}"
    return "nobody", ""


def main() -> None:
    site = terrace_site()
    found, modas = detections(site), []
    for random in map(np.random.default_rng, SEEDS):
        cameras = tuple(recalibrated(camera, site.floor, random) for camera in site.cameras)
        modas.append(moda(site.model_copy(update={"cameras": cameras}), found))
    print(f"MODA with the data set's calibration: {moda(site, found):.1f}")
    print(f"From points, over seeds: median {np.median(modas):.1f}, {min(modas):.1f} to {max(modas):.1f}")
    print_header("Turned", "Named", "Seconds after")
    print_row("none", *naming(site, site, found))
    for camera, angle, sign in product(site.cameras, ("heading_deg", "tilt_down_deg", "roll_deg"), (1, -1)):
        turned = camera.model_copy(update={angle: getattr(camera, angle) + sign * KNOCK_DEG})
        cameras = tuple(turned if one is camera else one for one in site.cameras)
        print_row(
            f"{camera.name} {angle} {sign * KNOCK_DEG:+}",
            *naming(site, site.model_copy(update={"cameras": cameras}), found),
        )


if __name__ == "__main__":
    main()

"""Our scores against trackeval's, with its own file reading, preprocessing and pooling."""

from dataclasses import replace

import numpy as np
import pytest
from trackeval.datasets import MotChallenge2DBox
from trackeval.metrics import CLEAR, HOTA, Identity

from footfall.files import Table, read_table
from footfall_server.scoring import matching, pool, score

METRICS = [HOTA(), CLEAR({"PRINT_CONFIG": False}), Identity({"PRINT_CONFIG": False})]


def reference_for_files(folder, truth_file, tracks_file, benchmark, length):
    (folder / "trackers/ours/data").mkdir(parents=True)
    (folder / "trackers/ours/data/walk.txt").write_bytes(tracks_file.read_bytes())
    dataset = MotChallenge2DBox(
        {
            "GT_LOC_FORMAT": str(truth_file),
            "TRACKERS_FOLDER": str(folder / "trackers"),
            "BENCHMARK": benchmark,
            "SKIP_SPLIT_FOL": True,
            "SEQ_INFO": {"walk": length},
            "PRINT_CONFIG": False,
        }
    )
    sequence = dataset.get_preprocessed_seq_data(dataset.get_raw_seq_data("ours", "walk"), "pedestrian")
    return [metric.eval_sequence(sequence) for metric in METRICS]


def reference_on_floor(truth, tracks):
    frames = np.union1d(truth.frames, tracks.frames)
    sequence, positions = {"num_timesteps": len(frames)}, []
    for side, table in ("gt", truth), ("tracker", tracks):
        ids, numbers = np.unique(table.ids, return_inverse=True)
        sequence[f"{side}_ids"] = [numbers[table.frames == frame] for frame in frames]
        sequence |= {f"num_{side}_ids": len(ids), f"num_{side}_dets": len(table)}
        positions.append([table.positions_m[table.frames == frame] for frame in frames])
    sequence["similarity_scores"] = list(map(MotChallenge2DBox._calculate_euclidean_similarity, *positions))
    return [metric.eval_sequence(sequence) for metric in METRICS]


def assert_equal(scores, reference):
    hota, clear, identity = reference
    ours = scores.hota, scores.det_a, scores.ass_a, scores.mota, scores.idf1
    theirs = hota["HOTA"].mean(), hota["DetA"].mean(), hota["AssA"].mean(), clear["MOTA"], identity["IDF1"]
    assert ours == pytest.approx(100 * np.array(theirs), abs=1e-9)
    counts = scores.switches, scores.misses, scores.false_positives
    assert counts == (clear["IDSW"], clear["CLR_FN"], clear["CLR_FP"])


def flawed(truth, rng, **jitter):
    """Tracks with jitter, misses, doubles, silent frames and IDs that change."""
    tracks = truth[np.repeat(np.arange(len(truth)), rng.choice(3, len(truth), p=[0.15, 0.8, 0.05]))]
    doubles = np.r_[False, (np.diff(tracks.ids) == 0) & (np.diff(tracks.frames) == 0)]
    ids = (tracks.ids + tracks.frames // 23 * (tracks.ids % 2) * 2) * 2 + doubles
    moved = {name: rng.normal(getattr(tracks, name), sigma) for name, sigma in jitter.items()}
    return Table(tracks.frames, ids, **moved)[tracks.frames % 17 != 5]


def walkers(rng, people, frames, side):
    places = rng.uniform(0, side, (people, 2)) + rng.normal(0, side / 80, (frames, people, 2)).cumsum(axis=0)
    frame, person = np.indices((frames, people)).reshape(2, -1)
    table = Table(frame + 1, person + 1, positions_m=places.reshape(-1, 2))
    return table[(rng.random(len(table)) < 0.9) & (table.frames % 13 != 7)]


def save_mot(path, table, *last_columns):
    sizes = table.boxes[:, 2:] - table.boxes[:, :2]
    rest = [np.broadcast_to(column, len(table)) for column in last_columns]
    np.savetxt(
        path, np.column_stack([table.frames, table.ids, table.boxes[:, :2], sizes, *rest]), "%.2f", ","
    )
    path.write_text(path.read_text().replace(".00,", ","))
    return path


@pytest.mark.parametrize(
    ("name", "benchmark"),
    [
        ("MOT17/MOT17-02-FRCNN/gt/gt.txt", "MOT17"),
        ("MOT20/MOT20-01/gt/gt.txt", "MOT20"),
        ("MOT15/TUD-Campus/gt/gt.txt", "MOT15"),
        ("PETS2009/gt.txt", "MOT15"),
    ],
)
def test_real_truth(data, tmp_path, name, benchmark):
    truth = read_table(data / name)
    tracks = save_mot(tmp_path / "t.txt", flawed(truth, np.random.default_rng(0), boxes=4), 1, -1, -1, -1)
    reference = reference_for_files(tmp_path, data / name, tracks, benchmark, int(truth.frames.max()))
    assert_equal(score(truth, read_table(tracks)), reference)


@pytest.fixture(params=["dense", "sparse"])
def solver(request, monkeypatch):
    if request.param == "sparse":
        monkeypatch.setattr(matching, "_LARGEST_DENSE", 0)
        monkeypatch.setattr(matching, "_PAIRS_AT_ONCE", 10)


@pytest.mark.usefixtures("solver")
@pytest.mark.parametrize("rules", ["mot17", "mot20"])
@pytest.mark.parametrize("seed", range(4))
def test_random_boxes_of_every_class_and_size(tmp_path, seed, rules):
    rng = np.random.default_rng(seed)
    scene = walkers(rng, people=40, frames=40, side=400)
    sizes = np.exp(rng.uniform(2, 6, (41, 1)))[scene.ids] * [0.4, 1]
    scene = replace(scene, boxes=np.hstack([scene.positions_m, scene.positions_m + sizes]))
    classes = np.where(scene.ids <= 13, scene.ids, 1)
    truth = save_mot(tmp_path / "gt.txt", scene, rng.random(len(scene)) < 0.9, classes, 1)
    tracks = save_mot(tmp_path / "t.txt", flawed(scene, rng, boxes=3), 1, -1, -1, -1)
    reference = reference_for_files(tmp_path, truth, tracks, rules.upper(), 40)
    assert_equal(score(read_table(truth), read_table(tracks), rules=rules), reference)


@pytest.mark.usefixtures("solver")
def test_random_floors_alone_and_pooled():
    ours, theirs = [], []
    for seed in range(8):
        rng = np.random.default_rng(seed)
        truth = walkers(rng, people=2 + 8 * seed, frames=50, side=8)
        tracks = flawed(truth, rng, positions_m=0.4)
        tracks = tracks[: len(tracks) if seed else 0]
        ours.append(score(truth, tracks))
        theirs.append(reference_on_floor(truth, tracks))
        assert_equal(ours[-1], theirs[-1])
    by_metric = zip(METRICS, zip(*theirs, strict=True), strict=True)
    assert_equal(pool(ours), [metric.combine_sequences(dict(enumerate(each))) for metric, each in by_metric])


def test_ties_on_a_coarse_grid_fall_as_trackevals_do(data):
    truth = read_table(data / "Terrace/truth.csv")
    tracks = flawed(truth, np.random.default_rng(0), positions_m=0.4)
    tracks = replace(tracks, positions_m=np.round(tracks.positions_m * 2) / 2)
    assert_equal(score(truth, tracks), reference_on_floor(truth, tracks))


def test_a_crowd_too_large_for_the_dense_solver():
    rng = np.random.default_rng(0)
    truth = walkers(rng, people=600, frames=4, side=25)
    tracks = flawed(truth, rng, positions_m=0.4)
    assert_equal(score(truth, tracks), reference_on_floor(truth, tracks))

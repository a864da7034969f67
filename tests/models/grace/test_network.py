from dataclasses import replace

import numpy as np
import pytest
import torch

from footfall.errors import InputError, LimitError
from footfall.site import Floor, import_site
from footfall_models.grace.detector import Detector, Peaks
from footfall_models.grace.geometry import Geometry, Grid, at_height, input_size
from footfall_models.grace.network import Grace
from footfall_models.grace.presets import PRESETS
from footfall_models.grace.samples import floor_targets, reframed

COMPACT = PRESETS["compact"]


def geometry_of(site, cameras=None):
    grid = Grid.for_site(site, COMPACT)
    return grid, Geometry.of(cameras or site.cameras, site.floor, grid, COMPACT.heights_m)


def random_images(count, seed=0):
    return torch.from_numpy(np.random.default_rng(seed).integers(0, 256, (count, 48, 64, 3), np.uint8))


def test_sampling_reads_the_very_pixel_that_a_voxel_projects_to(site):
    grid, geometry = geometry_of(site)
    ramps = torch.stack(torch.meshgrid(torch.arange(128.0), torch.arange(96.0), indexing="xy"))[None]
    sampled = torch.nn.functional.grid_sample(ramps, geometry.voxels[:1], align_corners=False)
    sampled = sampled[0, :, grid.rows : 2 * grid.rows].permute(1, 2, 0).numpy()
    pixels, _ = site.cameras[0].project(at_height(grid.centres_m(), COMPACT.heights_m[1]))
    inner = ((pixels > 0) & (pixels < (127, 95))).all(axis=-1)
    assert inner.mean() > 0.5
    assert sampled[inner] == pytest.approx(pixels[inner], abs=0.01)


def test_the_floor_behind_a_camera_is_not_seen(site):
    away = site.cameras[0].model_copy(update={"heading_deg": -90.0, "tilt_down_deg": -22.0})
    _, geometry = geometry_of(site, [away])
    assert not geometry.seen.any()
    with pytest.raises(InputError, match="camera south sees none of the floor"):
        Grid.for_site(site.model_copy(update={"cameras": (away, site.cameras[1])}), COMPACT)


def test_rays_are_unit_directions_away_from_the_camera(site):
    grid, geometry = geometry_of(site)
    away_m = grid.centres_m()[3, 17] - site.cameras[1].position_m[:2]
    assert geometry.rays[1, :, 3, 17].numpy() == pytest.approx(away_m / np.linalg.norm(away_m))


def test_the_grid_leaves_out_floor_that_no_camera_sees(site):
    long = site.select(["south"]).model_copy(update={"floor": Floor(x_m=(0, 4.8), y_m=(-60, 4))})
    assert Grid.for_site(long, COMPACT).origin_m[1] > -4


def test_a_vast_floor_is_refused(site):
    with pytest.raises(LimitError, match="too large"):
        Grid.for_site(site.model_copy(update={"floor": Floor(x_m=(0, 900), y_m=(0, 900))}), COMPACT)


def test_the_paper_preset_has_the_papers_sizes(data):
    site, paper = import_site(data / "Wildtrack").select(["C1", "C3"]), PRESETS["paper"]
    grid = Grid.for_site(site, paper)
    assert (grid.columns, grid.rows, input_size(site, grid, paper)) == (120, 360, (1280, 720))
    base, vgf = (sum(map(torch.numel, Grace(paper, 2, name).parameters())) for name in ("homography", "vgf"))
    assert vgf - base == pytest.approx(2.16e6, rel=0.005)


def test_reframing_keeps_the_image_and_its_camera_in_step(site):
    camera, point_m = site.cameras[0], (2.6, 1.5, 1.0)
    columns, rows = np.meshgrid(np.arange(128), np.arange(96))
    x, y = camera.project(point_m)[0]
    spot = (255 * np.exp(-((columns - x) ** 2 + (rows - y) ** 2) / 32)).astype(np.uint8)
    for seed in range(10):
        image, moved = reframed(np.dstack([spot] * 3), camera, (64, 64), np.random.default_rng(seed))
        centre = [np.average(axis, weights=image[..., 0]) for axis in np.indices((64, 64))[::-1]]
        assert centre == pytest.approx(moved.project(point_m)[0], abs=0.1)


def test_peaks_of_the_targets_are_the_people_however_many():
    grid = Grid((-3.0, 5.0), rows=80, columns=100, cell_m=0.2)
    people_m = grid.centres_m()[::2, ::2].reshape(-1, 2)
    people_m += np.random.default_rng(0).uniform(-0.09, 0.09, people_m.shape)
    centres, offsets = map(torch.from_numpy, floor_targets(people_m, grid))
    positions_m, scores = Peaks(grid)(centres.logit(1e-4), offsets, torch.ones_like(centres))
    assert len(people_m) == (scores > 0.99).sum() == 2000
    assert torch.cdist(torch.from_numpy(people_m), positions_m.double()).amin(dim=1).max() < 1e-3


def test_a_missing_cameras_pixels_count_for_nothing(site):
    detector = Detector(Grace(COMPACT, 3, "full"), site, COMPACT)
    images, other = random_images(3), random_images(3)
    other[1] = 0
    absent, present = torch.tensor([1.0, 0, 1]), torch.ones(3)
    assert torch.equal(detector(images, absent)[1], detector(other, absent)[1])
    assert not torch.equal(detector(images, present)[1], detector(other, present)[1])
    assert not detector(images, torch.zeros(3))[1].any()


def test_where_coverage_is_full_the_gate_takes_at_most_half_from_the_volume(site):
    fusion, (_, geometry) = Grace(COMPACT, 3, "full").fusion.eval(), geometry_of(site)
    for branch, value in ((fusion.homography, 0.0), (fusion.volume, 1.0)):
        branch.register_forward_hook(lambda _, __, output, value=value: torch.full_like(output, value))
    torch.nn.init.constant_(fusion.gate.bias, 50)
    for present in (torch.ones(3), torch.tensor([1.0, 0, 0])):
        gate = fusion(torch.zeros(3, COMPACT.image_channels, 12, 16), geometry, present)[:, :1]
        share = (geometry.seen[present > 0].sum(dim=0) / 3)[None]
        torch.testing.assert_close(gate, 0.5 + 0.5 * (1 - share))


@pytest.mark.parametrize(
    ("variant", "heeds_rays"),
    [("full", True), ("wrong-rays", True), ("zero-rays", False), ("constant-rays", False), ("vgf", False)],
)
def test_only_variants_with_rays_heed_them(site, variant, heeds_rays):
    network, (_, geometry) = Grace(replace(COMPACT, volume_kernel=3), 3, variant), geometry_of(site)
    first, second = (
        network(random_images(3), torch.ones(3), geometry._replace(rays=rays)).centres
        for rays in (geometry.rays, -geometry.rays)
    )
    assert torch.equal(first, second) != heeds_rays

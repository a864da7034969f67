"""Real ONNX packages, small enough to read: they take a red 8×8 square for a person."""

from fractions import Fraction
from itertools import product

import av
import numpy as np
import onnx

from footfall_server.detection.package import InputConvention, Manifest, Package, ScoreMapping

WIDTH, HEIGHT, CELL, CAPACITY = 320, 240, 8, 6
COLOURS = list(product((0, 255), repeat=3))[1:]

# A blue top left pixel makes `trap` index past its table, which is how a test breaks inference.
# `rounds` sets how long a run takes.
RED_CELLS = f"""
    planes = Transpose<perm=[0, 3, 1, 2]>(images)
    floats = Cast<to=1>(planes)
    cells = AveragePool<kernel_shape=[{CELL}, {CELL}], strides=[{CELL}, {CELL}]>(floats)
    red, green, blue = Split<axis=1, num_outputs=3>(cells)
    flat_blue = Reshape(blue, flat)
    corner = Gather(flat_blue, zero)
    blueness = Div(corner, half)
    trap_index = Cast<to=7>(blueness)
    trap = Gather(table, trap_index)
    ballast = Expand(trap, square)
    heavy = Loop(rounds, yes, ballast) <body = spin (int64 i, bool go, float[200, 200] m)
        => (bool again, float[200, 200] n) {{ again = Identity(go)  n = MatMul(m, m) }}>
    nothing = ReduceMax<keepdims=0>(heavy)
    trapped = Add(red, nothing)
    strongest = ReduceMax(trapped, first_axis)
    flat_red = Reshape(strongest, flat)
    peaks, places = TopK(flat_red, capacity)
    found = Div(peaks, full)
    row = Div(places, columns)
    column = Mod(places, columns)
    x = Unsqueeze(column, last_axis)
    y = Unsqueeze(row, last_axis)
"""
CONSTANTS = f"""
    int64[1] flat = {{-1}}, int64 zero = {{0}}, float half = {{200}}, float full = {{260}}, bool yes = {{1}},
    float[1] table = {{0}}, int64[2] square = {{200, 200}}, int64[1] capacity = {{{CAPACITY}}},
    int64 columns = {{{WIDTH // CELL}}}, int64[1] first_axis = {{0}}, int64[1] last_axis = {{1}}
"""


def box_package(folder, rounds=0):
    """Each box is 40×80 pixels, centred on its square."""
    text = f"""
    toy (uint8[1, {HEIGHT}, {WIDTH}, 3] images)
        => (float[1, {CAPACITY}, 4] boxes, float[1, {CAPACITY}] scores)
    <{CONSTANTS}, int64 rounds = {{{rounds}}}, float[4] reach = {{-2, -4.5, 3, 5.5}},
     float[4] grid = {{40, 30, 40, 30}}> {{
        {RED_CELLS}
        corners = Concat<axis=1>(x, y, x, y)
        real = Cast<to=1>(corners)
        spread = Add(real, reach)
        fractions = Div(spread, grid)
        boxes = Unsqueeze(fractions, first_axis)
        scores = Unsqueeze(found, first_axis)
    }}"""
    return _save(folder, text, kind="boxes")


def floor_package(folder, site):
    """A square in any camera is a person, 10 cm along the floor for each cell."""
    cameras = len(site.cameras)
    text = f"""
    toy (uint8[{cameras}, {HEIGHT}, {WIDTH}, 3] images, float[{cameras}] present)
        => (float[{CAPACITY}, 2] positions_m, float[{CAPACITY}] scores)
    <{CONSTANTS}, int64 rounds = {{0}}, float pitch = {{0.1}}> {{
        {RED_CELLS}
        pairs = Concat<axis=1>(x, y)
        real = Cast<to=1>(pairs)
        positions_m = Mul(real, pitch)
        scores = Identity(found)
    }}"""
    return _save(folder, text, kind="floor", site=site)


def blocks_package(folder):
    """For large frames: a block of one of `COLOURS` is a person, if at least 20 pixels of its height show."""
    text = f"""
    toy (uint8[n, 256, 256, 3] images) => (float[n, 7, 4] boxes, float[n, 7] scores)
    <float[7, 3] colours = {{{", ".join(map(str, np.ravel(COLOURS)))}}}, float[1] half = {{127.5}},
     float[256] ramp = {{{", ".join(str(index / 256) for index in range(256))}}}, float pixel = {{{1 / 256}}},
     float alike = {{42000}}, float least = {{{19.5 / 256}}}, float sure = {{0.95}}, float far = {{9}},
     float before = {{-9}}, int64[1] rows = {{2}}, int64[1] last = {{-1}}> {{
        floats = Cast<to=1>(images)
        centred = Sub(floats, half)
        centred_colours = Sub(colours, half)
        palette = Transpose(centred_colours)
        likeness = MatMul(centred, palette)
        planes = Transpose<perm=[0, 3, 1, 2]>(likeness)
        by_column = ReduceMax<keepdims=0>(planes, rows)
        by_row = ReduceMax<keepdims=0>(planes, last)
        {_extent("by_column", "left", "right")}
        {_extent("by_row", "top", "bottom")}
        boxes = Concat<axis=2>(left, top, right, bottom)
        heights = Sub(bottom, top)
        tall = Greater(heights, least)
        ones = Cast<to=1>(tall)
        flat = Squeeze(ones, last)
        scores = Mul(flat, sure)
    }}"""
    return _save(folder, text, kind="boxes", size=(256, 256), shortest_person_px=32, tile_batch=3)


def _extent(likeness, first, last):
    return f"""
        {first}_mask = Greater({likeness}, alike)
        {first}s = Where({first}_mask, ramp, far)
        {last}s = Where({first}_mask, ramp, before)
        {first} = ReduceMin({first}s, last)
        {last}_pixel = ReduceMax({last}s, last)
        {last} = Add({last}_pixel, pixel)
    """


def embedding_package(folder):
    """A crop's mean colour."""
    text = """
    toy (uint8[8, 16, 8, 3] images) => (float[8, 3] embeddings) <int64[2] sides = {1, 2}> {
        floats = Cast<to=1>(images)
        embeddings = ReduceMean<keepdims=0>(floats, sides)
    }"""
    return _save(folder, text, kind="embedding", size=(8, 16))


def _save(folder, text, kind, size=(WIDTH, HEIGHT), site=None, **convention):
    folder.mkdir(parents=True)
    manifest = Manifest(
        kind=kind,
        architecture="toy",
        input=InputConvention(sizes=(size,), **convention),
        licence="Apache-2.0",
        training_data="none",
        score_mapping=None if kind == "embedding" else ScoreMapping(origin="as it is"),
        site=site,
    )
    package = Package(folder, manifest)
    onnx.save(onnx.parser.parse_model('<ir_version: 9, opset_import: ["": 18]>' + text), package.graph())
    package.save()
    return folder


def picture(*cells, scale=1):
    """A BGR frame with a person at each (column, row)."""
    image, side = np.zeros((HEIGHT * scale, WIDTH * scale, 3), np.uint8), CELL * scale
    for column, row in cells:
        image[row * side : (row + 1) * side, column * side : (column + 1) * side, 2] = 255
    return image


def box_at(column, row):
    return (column - 2) * CELL, (row - 4.5) * CELL, (column + 3) * CELL, (row + 5.5) * CELL


def poison():
    """A frame on which the toy graphs fail."""
    image = picture()
    image[:CELL, :CELL, 0] = 255
    return image


def write_video(path, images, times_ms=None):
    """At 10 fps, unless `times_ms` says otherwise."""
    with av.open(str(path), "w", options={"movflags": "faststart"}) as container:
        stream = container.add_stream("libx264", 10, {"crf": "10", "bf": "0"}, width=WIDTH, height=HEIGHT)
        stream.codec_context.time_base = Fraction(1, 1000)
        for index, image in enumerate(images):
            frame = av.VideoFrame.from_ndarray(image, "bgr24")
            frame.pts = times_ms[index] if times_ms else 100 * index
            container.mux(stream.encode(frame))
        container.mux(stream.encode())
    return path

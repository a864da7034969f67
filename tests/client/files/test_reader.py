import json
from contextlib import suppress

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from footfall.errors import InputError
from footfall.files import read_table

CLEAN = "1,7,10.5,20,30,60,0.9\n1,8,1261,20,30,60.25,0.8\n3,7,12,20,30,60,0.7\n"
HEADER = "frame,id,left,top,width,height,score\n"


@pytest.fixture
def read(tmp_path):
    def read(content, name="rows.txt", **options):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_table(tmp_path / name, **options)

    return read


def each_line(template, text=CLEAN):
    return "".join(template.format(line) + "\n" for line in text.splitlines())


SAME_ROWS = {
    "clean": CLEAN,
    "header": HEADER + CLEAN,
    "MOT header": "<frame>,<id>,<bb_left>,<bb_top>,<bb_width>,<bb_height>,<conf>,<x>,<y>,<z>\n"
    + each_line("{},-1,-1,-1"),
    "commented header": "# Frame, Track ID, x, y, w, h, Confidence\n" + CLEAN,
    "numbered header": "0,1,2,3,4,5,6\n" + CLEAN,
    "repeated header": HEADER + CLEAN.replace("\n3", f"\n{HEADER}3"),
    "titles": "Lobby, north, 2 May\n2024 export\n\n" + HEADER + CLEAN,
    "ten columns": each_line("{},-1,-1,-1"),
    "semicolons and decimal commas": (HEADER + CLEAN).replace(",", ";").replace(".", ","),
    "quoted decimal commas": each_line('"{}"').replace(",", '","').replace(".", ","),
    "tabs": CLEAN.replace(",", "\t"),
    "aligned spaces": each_line("  {} ").replace(",", "   "),
    "spaces after commas": CLEAN.replace(",", ", "),
    "trailing commas": each_line("{},"),
    "byte-order mark and CRLF": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "blank rows and comments": "\n# by hand\n" + each_line("{}\n,,,,,,\n \n# note"),
    "unsorted": "".join(CLEAN.splitlines(keepends=True)[i] for i in (2, 0, 1)),
    "frames as floats": CLEAN.replace(",7,", ".000000,7.0e0,"),
    "a column of text": ("zone," + HEADER + each_line('"café, east",{}')).encode("cp1252"),
    "a class by name": HEADER.replace("\n", ",class\n") + each_line("{},person"),
    "corners": "conf,x1,y1,x2,y2,id,frame\n"
    ".9,10.5,20,40.5,80,7,1\n.8,1261,20,1291,80.25,8,1\n.7,12,20,42,80,7,3",
}


@pytest.mark.parametrize("form", SAME_ROWS)
def test_files_as_people_save_them_give_the_same_table(read, form):
    table = read(SAME_ROWS[form])
    assert table.frames.tolist() == [1, 1, 3]
    assert table.ids.tolist() == [7, 8, 7]
    assert table.scores.tolist() == [0.9, 0.8, 0.7]
    assert table.boxes.tolist() == [[10.5, 20, 40.5, 80], [1261, 20, 1291, 80.25], [12, 20, 42, 80]]
    assert table.positions_m is None


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (HEADER + "\n" + CLEAN.replace("1261", "oops"), "line 4: left is 'oops'"),
        (CLEAN + "4,7,12,20", "line 4: 4 columns, where the file starts with 7"),
        (CLEAN + "4,7,12,5,20,30,60,0.7", "line 4: 8 columns"),
        (CLEAN + "4.5,7,12,20,30,60,0.7", "line 4: the frame is 4.5"),
        (CLEAN + "#REF!,7,12,20,30,60,0.7", "line 4: column 1 is '#REF!'"),
        (CLEAN + ",7,12,20,30,60,0.7", "line 4: the frame is missing"),
        (CLEAN.replace("1261", '"1,261"'), "line 2: '1,261' has a comma"),
        ("1;7;10;20;30;60;1\n1;8;1.261;20;30;60;1", "line 2: 1.261 may mean 1261"),
        ("1,7,0.1,0.2,0.05,0.3,0.9", "no box is a pixel tall"),
        ("1,2.5,3,4,5", "no known layout has 5 columns"),
        ("when,who,x_m,y_m\n1,2,3,4", "no frame column"),
        ("oops 7 10 20 30 60\n2 7 10 20 30 60", "no frame column"),
        ("frame,id,left,top,width\n1,2,3,4,5", "lacks some column"),
        ("frame,id,track_id,x_m,y_m\n1,2,3,4,5", "two columns for the id"),
        ("frame,time_s,x_m,y_m\n1,0.1,3,4\n2,,3,4", "line 3: the time_s"),
        ("1800 308 660", "gives no unit.*--grid"),
        ("Dear reader\n", "no rows of numbers"),
        (CLEAN.encode("utf-16"), "not UTF-8"),
        ('{"frame":1,"tracks":[]}\n{"frame":2,"tra', "line 2 is not one whole JSON object"),
        ('{"frame":1,"tracks":[{"id":1,"box":[1,2,3]}]}', 'line 1: each "box" must be a list of 4'),
        ('{"frame":1,"tracks":[{"id":1}]}', 'line 1: people need a "box"'),
        ('{"frame":1.5,"tracks":[]}', '"frame" is 1.5'),
        ('{"frame":1,"time_s":0,"tracks":[]}\n{"frame":2,"tracks":[]}', 'line 2: "time_s"'),
        ('{"version":2,"frame":1,"tracks":[]}', "version 2"),
    ],
)
def test_a_bad_file_is_refused_with_its_line_and_cause(read, content, message):
    with pytest.raises(InputError, match=message):
        read(content)


@pytest.mark.parametrize("hole", ["nan", "", "N/A"])
def test_a_missing_number_spoils_only_its_own_box(read, hole):
    assert np.isnan(read(CLEAN.replace("1261", hole)).boxes).any(axis=1).tolist() == [False, True, False]


def test_floor_rows_without_a_header(read):
    detections = read("360.000000 1.5 2.5 0.9\n")
    assert (detections.ids, detections.scores.tolist()) == (None, [0.9])
    truth = read("75,4,1.5,2.5\n")
    assert (truth.ids.tolist(), truth.scores) == ([4], None)
    assert detections.positions_m.tolist() == truth.positions_m.tolist() == [[1.5, 2.5]]


def test_a_grid_converts_only_positions_that_state_no_unit(read):
    assert read("0 400 400", grid="wildtrack").positions_m.tolist() == [[7, 1]]
    assert read("frame,x_m,y_m\n0,400,400", grid="wildtrack").positions_m.tolist() == [[400, 400]]


def test_heads_and_embeddings(read):
    people = [
        {"box": [1, 2, 31, 62], "head": [5, 2, 15, 12], "embedding": [0.5, 0.25]},
        {"box": [1, 2, 31, 62], "embedding": [1, 0]},
        {"head": [5, 2, 15, 12], "embedding": [0, 1]},
    ]
    as_csv = (
        "frame,left,top,width,height,embedding_10,embedding_9,head_left,head_top,head_width,head_height\n"
        "1,1,2,30,60,0.25,0.5,5,2,10,10\n1,1,2,30,60,0,1,,,,\n1,-1,-1,-1,-1,1,0,5,2,10,10\n"
    )
    for table in read(as_csv), read(json.dumps({"frame": 1, "detections": people})):
        for key, column in ("box", table.boxes), ("head", table.heads), ("embedding", table.embeddings):
            np.testing.assert_equal(column, [person.get(key, [np.nan] * 4) for person in people])


def test_columns_after_the_tenth_are_an_embedding(read):
    assert read(each_line("{},-1,-1,-1" + ",0.25" * 16)).embeddings.tolist() == [[0.25] * 16] * 3


def test_columns_after_the_score_are_a_class_or_a_floor_position(data):
    mot17, pets = read_table(data / "MOT17/MOT17-02-FRCNN/gt/gt.txt"), read_table(data / "PETS2009/gt.txt")
    assert (mot17.classes[0], mot17.visibilities[0], mot17.positions_m) == (7, 1, None)
    assert (pets.classes, pets.positions_m[0].tolist()) == (None, [-4.1554, -7.3591])


def test_terraces_folder_holds_the_positions_of_its_csv(data):
    folder, csv = (read_table(data / "Terrace" / name) for name in ("annotations_positions", "truth.csv"))
    rows = [sorted(np.column_stack([table.frames, table.positions_m]).tolist()) for table in (folder, csv)]
    assert rows[0] == rows[1]
    assert folder.ids is None


def test_a_folder_lists_its_empty_frames_and_needs_a_known_grid(tmp_path):
    (tmp_path / "00001.json").write_text('[{"personID": 3, "positionID": 80040}]')
    (tmp_path / "00002.json").write_text("[]")
    with pytest.raises(InputError, match="grid is unknown"):
        read_table(tmp_path)
    table = read_table(tmp_path, grid="multiviewx")
    assert [(frame, rows.positions_m.tolist()) for frame, rows in table.by_frame()] == [
        (1, [[1, 2]]),
        (2, []),
    ]
    assert table.only([2, 9]).frame_numbers.tolist() == [2]


PIECES = [*',;\t "#\n.-{}[]:', "", "nan", "inf", "1e999", "-1", "null", "frame", "9" * 30]
SAMPLES = [
    CLEAN,
    HEADER + CLEAN,
    "frame;time_s;x;y\n1;0,5;2;3\n",
    '{"frame":1,"time_s":0,"tracks":[{"id":1,"box":[1,2,3,4],"embedding":[1,2]}]}\n' * 2,
]


@pytest.mark.filterwarnings("error")
@settings(max_examples=300)
@given(
    st.sampled_from(SAMPLES),
    st.lists(st.tuples(st.integers(0, 150), st.integers(0, 3), st.sampled_from(PIECES)), max_size=3),
)
def test_a_damaged_file_gives_a_whole_table_or_our_own_error(tmp_path_factory, text, edits):
    for start, length, piece in edits:
        text = text[:start] + piece + text[start + length :]
    (path := tmp_path_factory.getbasetemp() / "damaged.txt").write_text(text)
    with suppress(InputError):
        table = read_table(path)
        assert table.boxes is None or table.boxes.shape == (len(table), 4)
        assert table.embeddings is None or table.embeddings.ndim == 2

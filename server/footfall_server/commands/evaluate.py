"""`footfall eval`"""

import json
import re
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from footfall.commands.options import Frames
from footfall.errors import InputError

if TYPE_CHECKING:
    from footfall.files import Table


def evaluate(
    truth: Annotated[Path, typer.Argument(help="A truth file, or an annotations_positions folder.")],
    tracks: Annotated[Path, typer.Argument(help="Tracks or detections: .txt, .csv or .jsonl.")],
    frames: Frames = None,
    on: Annotated[
        Literal["all", "labelled", "tracked"] | None,
        typer.Option(
            help="Score every frame, only those with truth rows, or only those the tracker was given."
        ),
    ] = None,
    grid: Annotated[
        Literal["wildtrack", "multiviewx", "terrace"] | None,
        typer.Option(help="Floor positions that state no unit count this data set's cells."),
    ] = None,
    rules: Annotated[
        Literal["mot17", "mot20"] | None,
        typer.Option(help="Whose distractor classes apply. By default, the truth's path says."),
    ] = None,
    as_json: Annotated[
        bool, typer.Option("--json", help="Print one JSON object instead of a table.")
    ] = False,
) -> None:
    """Score tracks against truth: HOTA, MOTA, IDF1 and MODA, for boxes or floor positions."""
    from footfall.files import read_table
    from footfall_server.scoring import score
    from footfall_server.scoring.frames import describe, frames_to_score
    from footfall_server.scoring.report import as_text, metrics_of
    from footfall_server.scoring.sequence import on_floor

    true_rows, tracked_rows = read_table(truth, grid=grid), read_table(tracks, grid=grid)
    floor = on_floor(true_rows, tracked_rows)
    scored = frames_to_score(true_rows, tracked_rows, frames, on)
    all_tracked = len(tracked_rows)
    true_rows, tracked_rows = true_rows.only(scored), tracked_rows.only(scored)
    scores = score(true_rows, tracked_rows, rules=rules or _rules_for(truth, true_rows))
    if not scores.truth_rows:
        raise InputError(
            f"{truth} has nobody to find in these frames: only rows of class 1 not marked 0 count"
        )

    metrics = metrics_of(scores, floor=floor)
    if as_json:
        facts = {
            "version": 1,
            "kind": "floor" if floor else "boxes",
            "frames": {"first": int(scored[0]), "last": int(scored[-1]), "count": len(scored)},
            "truth_rows": scores.truth_rows,
            "track_rows": scores.track_rows,
            "detected": scores.detected,
            **{metric.key: metric.value for metric in metrics},
            "thresholds": {metric.key: metric.match for metric in metrics},
        }
        print(json.dumps(facts, indent=2))
        return
    print(f"{'Floor positions' if floor else 'Boxes'} on {len(scored)} frames, {describe(scored)}")
    print(f"{scores.truth_rows} true, {scores.track_rows} tracked, {scores.detected} matched for MODA")
    left_out = {
        "truth rows marked 0 or not pedestrians": len(true_rows) - scores.truth_rows,
        "track rows on distractors": len(tracked_rows) - scores.track_rows,
        "track rows on other frames": all_tracked - len(tracked_rows),
    }
    if any(left_out.values()):
        print("Left out:", "; ".join(f"{count} {what}" for what, count in left_out.items() if count))
    if silent := len(scored) - len(set(tracked_rows.frames.tolist())):
        print(f"No tracks on {silent} of these frames: anyone in them counts as missed")
    if not scores.has_ids:
        print(f"{truth if true_rows.ids is None else tracks} has no track IDs, so only detection is scored")
    print(f"\n{as_text(metrics)}")


def _rules_for(path: Path, truth: "Table") -> str:
    from footfall_server.scoring.sequence import NON_MOTORISED_VEHICLE

    if years := re.findall(r"MOT(16|17|20)", str(path.absolute()), re.IGNORECASE):
        return "mot20" if years[-1] == "20" else "mot17"
    if truth.classes is not None and NON_MOTORISED_VEHICLE in truth.classes:
        raise InputError(
            f"{path} has class {NON_MOTORISED_VEHICLE}, a distractor in MOT20 but not in MOT17: "
            "give --rules mot17 or --rules mot20"
        )
    return "mot17"

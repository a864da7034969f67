"""With no labels: the general detector at once, and the models that `footfall adapt` makes from it."""

from pathlib import Path

from benchmarks import footage
from benchmarks.footage import BUILD, pets_tracks, terrace_tracks
from benchmarks.report import print_header, print_row


def adapted_terrace() -> Path:
    site = footage.saved(footage.terrace_site())
    options = f"--site={site}", f"--fps={footage.TERRACE_FPS}", f"--frames={footage.TERRACE_TRAINING}"
    return footage.package(BUILD / "adapt" / "terrace", "adapt", footage.TERRACE, *options)


def adapted_pets() -> Path:
    options = f"--fps={footage.PETS_FPS}", f"--frames={footage.PETS_TRAINING}"
    return footage.package(BUILD / "adapt" / "pets", "adapt", footage.PETS_VIDEO, *options)


if __name__ == "__main__":
    runs = {
        "Terrace, adapted": lambda: terrace_tracks("adapted", f"--model={adapted_terrace()}"),
        "PETS, adapted": lambda: pets_tracks("adapted", f"--model={adapted_pets()}"),
        "Terrace, general detector, fused": lambda: terrace_tracks("general"),
        "The same, C1+C3": lambda: terrace_tracks("general-pair", "--cameras=C1,C3"),
        "PETS, general detector": lambda: pets_tracks("general"),
    }
    print_header("", "MODA", "MOTA", "IDF1", "HOTA")
    for name, run in runs.items():
        scores = footage.scores_of(run())
        print_row(name, *(f"{value:.1f}" for value in (scores.moda, scores.mota, scores.idf1, scores.hota)))

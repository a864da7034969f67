"""Scores as people and scripts read them: each metric with its direction and threshold."""

from dataclasses import dataclass

from footfall_server.scoring.scores import Scores


@dataclass(frozen=True, slots=True)
class Metric:
    key: str
    """Its attribute of `Scores`."""
    name: str
    value: float
    is_count: bool
    """Counts are better when lower; the rest are percentages, better when higher."""
    match: str


def metrics_of(scores: Scores, *, floor: bool) -> list[Metric]:
    sweep = "within 0.1 to 1.9 m, averaged" if floor else "IoU 0.05 to 0.95, averaged"
    tracking, detection = ("within 1 m", "within 0.5 m") if floor else ("IoU at least 0.5",) * 2
    with_ids = [
        ("hota", "HOTA", sweep),
        ("det_a", "DetA", sweep),
        ("ass_a", "AssA", sweep),
        ("mota", "MOTA", tracking),
        ("idf1", "IDF1", tracking),
        ("switches", "ID switches", tracking),
        ("misses", "Misses", tracking),
        ("false_positives", "False positives", tracking),
    ]
    always = [
        ("moda", "MODA", detection),
        ("precision", "Precision", detection),
        ("recall", "Recall", detection),
    ]
    return [
        Metric(key, name, value := getattr(scores, key), isinstance(value, int), match)
        for key, name, match in (with_ids + always if scores.has_ids else always)
    ]


def as_text(metrics: list[Metric]) -> str:
    def row(name: str, value: str, better: str, match: str) -> str:
        return f"{name:<16}{value:>10}   {better:<9}{match}"

    rows = [
        row(m.name, f"{m.value}  ", "lower", m.match)
        if m.is_count
        else row(m.name, f"{m.value:.2f} %", "higher", m.match)
        for m in metrics
    ]
    return "\n".join([row("Metric", "Value  ", "Better", "A match is"), *rows])

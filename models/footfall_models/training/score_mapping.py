"""Fitting the mapping that turns a detector's raw scores into chances of being right."""

import numpy as np
from scipy.optimize import minimize
from scipy.special import logit

from footfall_server.detection.package import ScoreMapping

# Where heatmap detectors tend to land. It decides the fit only when there are very few detections.
USUAL_SLOPE, USUAL_THRESHOLD = 3.0, 0.3
SLOPE_DEVIATION, THRESHOLD_LOGIT_DEVIATION = 1.5, 1.0
MIN_SLOPE = 0.5


def fit_score_mapping(raw: np.ndarray, correct: np.ndarray, origin: str) -> ScoreMapping:
    """Logistic regression. Keeping a detection gains MODA just when its chance is over 0.5."""
    logits = logit(raw.astype(np.float64).clip(1e-6, 1 - 1e-6))
    usual = np.array([USUAL_SLOPE, logit(USUAL_THRESHOLD)])

    def cost(fit: np.ndarray) -> float:
        margins = np.where(correct, 1, -1) * fit[0] * (logits - fit[1])
        surprise = np.square((fit - usual) / (SLOPE_DEVIATION, THRESHOLD_LOGIT_DEVIATION)).sum() / 2
        return np.logaddexp(0, -margins).sum() + surprise

    slope, threshold_logit = minimize(cost, usual, bounds=[(MIN_SLOPE, None), (None, None)]).x
    return ScoreMapping(slope=slope, bias=-slope * threshold_logit, origin=origin)

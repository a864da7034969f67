"""Boxes from several calibrated cameras, fused into people on the floor with no training."""

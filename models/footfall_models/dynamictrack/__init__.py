"""DynamicTrack's head-and-body detectors: the paper's Faster R-CNN and a fast one-stage network."""

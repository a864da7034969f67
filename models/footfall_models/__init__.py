"""The PyTorch side of Footfall: networks, training, import and export."""

import os

import footfall_server  # noqa: F401  (turns ONNX Runtime's telemetry off before anything loads it)

os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"

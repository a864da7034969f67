"""The Footfall server: detection on ONNX Runtime, tracking, scoring and the gRPC service."""

import os

# ONNX Runtime reads this once, as it loads; without it the runtime uploads telemetry.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"

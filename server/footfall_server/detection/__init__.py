"""Model packages and their execution on ONNX Runtime."""

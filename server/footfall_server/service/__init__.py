"""The gRPC service: streams, their way through the detectors, metrics and HTTP."""

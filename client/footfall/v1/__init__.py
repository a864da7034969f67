"""Generated from proto/footfall/v1 by `make stubs`."""

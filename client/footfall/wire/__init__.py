"""From Python values to protobuf messages and back, and the transport that carries them."""

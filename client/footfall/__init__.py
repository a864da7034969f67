"""Track people in real time: the SDK that a camera gateway installs."""

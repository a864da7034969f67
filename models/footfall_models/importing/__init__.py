"""Other people's networks as model packages."""

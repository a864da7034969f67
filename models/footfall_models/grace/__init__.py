"""GRACE: the detector that fuses a site's calibrated cameras on the floor plane."""

"""`footfall demo`: a simulated scene tracked through a real server, scored and drawn."""

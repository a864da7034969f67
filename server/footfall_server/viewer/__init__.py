"""The live viewer: a page on the HTTP port, and what it reads."""

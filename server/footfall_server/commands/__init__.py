"""Subcommands of `footfall`. They import what is slow inside their bodies, to keep `--help` quick."""

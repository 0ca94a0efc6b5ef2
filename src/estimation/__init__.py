"""Statistical estimation, written to be read."""

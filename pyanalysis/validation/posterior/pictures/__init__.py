"""Pictures of `compare` and `check`."""

"""One user's streams, signals and preferences."""

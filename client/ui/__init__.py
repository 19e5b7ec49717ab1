"""Everything that a person sees: the full screen and `--plain`, over one session."""

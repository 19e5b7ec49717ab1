"""The `--plain` face: lines, for screen readers and pipes."""

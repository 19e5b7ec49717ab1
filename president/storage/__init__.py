"""Files that outlive a run: whole writes, kept matches, and JSON with a version. No words."""

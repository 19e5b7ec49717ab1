"""Points and results, as values: no words, no screen and no files."""

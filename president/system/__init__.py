"""What any program needs of its operating system. It knows nothing of the game."""

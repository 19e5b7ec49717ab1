"""What every screen is made of. It knows nothing of the game."""

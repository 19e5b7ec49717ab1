"""Past matches, from wherever this computer has stored them, and the standings that they make."""

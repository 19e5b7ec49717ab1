"""Reads past matches, from wherever this computer has stored them. It has no words or screen."""

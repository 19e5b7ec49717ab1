"""Puts finished rounds into words for both faces: endings, careers, replays and reviews."""

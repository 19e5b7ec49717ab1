"""What both faces show of finished rounds: endings, standings, replays and reviews."""

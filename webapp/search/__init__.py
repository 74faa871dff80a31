"""The searches: their options, their heuristics and their compiled loops."""

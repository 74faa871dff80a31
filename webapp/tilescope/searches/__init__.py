"""The searches that can be stepped through: their options, algorithms, heuristics and records."""

"""The options of a search: their table, their parser and the presets."""

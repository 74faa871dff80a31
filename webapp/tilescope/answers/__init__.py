"""The answer to a puzzle or a batch, as JSON, in words, or as a judge wants it."""

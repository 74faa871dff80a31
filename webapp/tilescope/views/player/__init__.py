"""The pages that play a search, a comparison or a solution."""

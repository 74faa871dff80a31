"""The pages that check somebody's work."""

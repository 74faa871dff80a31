"""A recorded search, and how it stood at any step."""

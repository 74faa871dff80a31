"""Following somebody else's trace through every correct version of the method that was set."""

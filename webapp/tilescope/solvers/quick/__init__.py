"""Good solutions, found at once, for boards whose shortest one is out of reach."""

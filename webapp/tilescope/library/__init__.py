"""Provides what `import tilescope` offers."""

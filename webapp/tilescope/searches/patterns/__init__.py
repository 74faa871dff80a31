"""Groups tiles into additive pattern databases, and builds, keeps and opens their tables."""

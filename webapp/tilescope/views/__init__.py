"""Pages and JSON. Only this package knows Flask."""

"""Makes a tree of the whole search: its nodes, their places, and the part that a browser is sent."""

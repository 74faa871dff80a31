"""The whole search as a tree: its nodes, their places, and the part that a browser is sent."""

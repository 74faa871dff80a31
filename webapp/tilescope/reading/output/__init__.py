"""Reads what a program printed, by how its boards relate to each other and not by its words."""

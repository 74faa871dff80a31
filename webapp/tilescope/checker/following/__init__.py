"""Follows somebody's steps through every correct version of a method."""

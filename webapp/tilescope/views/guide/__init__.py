"""The ways in: lessons, overviews and the manual."""

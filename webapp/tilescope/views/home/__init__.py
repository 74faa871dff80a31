"""The form in which a puzzle is entered."""

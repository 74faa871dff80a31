"""Steps, lists and tables as files of text."""

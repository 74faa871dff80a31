"""Finds good solutions at once, for boards whose shortest one is out of reach."""

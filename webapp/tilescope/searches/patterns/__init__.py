"""Additive pattern databases: how tiles are grouped, and how tables are built, kept and opened."""

"""Gives `open_database` the name by which the `tables` command and the benchmarks know it."""

from tilescope.searches.patterns.database import open_database

open_catalogue = open_database

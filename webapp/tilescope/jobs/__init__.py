"""Work in the background: one computation for each run, within a budget of memory and cores."""

"""What a plain algorithm works with: nodes, frontiers, and rules for duplicates."""

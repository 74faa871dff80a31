"""Programs such as students hand in, and a slow judge of their output. None of it uses the product."""

"""Defines the `tilescope` command and its subcommands."""

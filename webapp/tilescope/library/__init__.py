"""What `import tilescope` offers."""

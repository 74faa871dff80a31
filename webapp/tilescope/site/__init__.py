"""The app as static files: the command that writes them, and what runs in the browser's workers."""

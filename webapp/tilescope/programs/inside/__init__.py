"""What runs inside the watched program's process. It imports only the standard library and itself."""

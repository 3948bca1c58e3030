"""Pack the project, and install it."""

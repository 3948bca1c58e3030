"""From the chapters to the source files."""

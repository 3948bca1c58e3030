"""Exercises: hand them out, grade them, and hand them in."""

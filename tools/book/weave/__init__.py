"""From the chapters and their results to the book."""

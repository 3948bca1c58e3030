"""The tools behind the workbook's make targets."""

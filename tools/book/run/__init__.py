"""Run the programs, and keep what they measure."""

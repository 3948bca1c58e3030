"""Measure a card, and fit the constants of the two models of time to it."""

"""Measurements of speed, accuracy and reliability."""

"""Private, fictional households, and their clocks."""

"""One handler for each function. Anything with rules in it belongs in the package."""

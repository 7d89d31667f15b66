"""Stores, senders, models and feeds behind the ports that the features use."""

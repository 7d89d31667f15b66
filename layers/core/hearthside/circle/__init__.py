"""Contacts, and everything that is shared with them."""

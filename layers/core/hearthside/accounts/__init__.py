"""Households, roles and sign-in."""

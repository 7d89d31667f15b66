"""Hearthside: a voice companion that keeps a household safe without taking over."""

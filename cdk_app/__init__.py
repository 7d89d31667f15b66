"""Hearthside on AWS: its settings, its layers and its two stacks."""

from pathlib import Path

ROOT = Path(__file__).parents[1]

"""The home: its items, its safety plan and its recall alerts."""

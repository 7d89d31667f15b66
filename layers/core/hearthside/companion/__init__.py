"""The daily companion: memory, reminders, notes and the picture for family."""

"""A stand-in for AWS that knows only what the synthesised templates tell it."""

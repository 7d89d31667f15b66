"""The simulated Alexa+ host: an MCP client that turns a person's words into tool calls and speech."""

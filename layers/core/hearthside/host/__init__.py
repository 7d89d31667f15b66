"""The simulated device's side of a conversation. It reaches the rest only through MCP."""

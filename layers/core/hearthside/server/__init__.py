"""The MCP server and the pages beside it."""

"""The MCP tools, a module for each subject. Importing one registers its tools."""

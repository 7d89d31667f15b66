"""Routes beside /mcp. Each module's `router` is served."""

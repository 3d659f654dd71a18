"""MCP: servers and pinned tools."""

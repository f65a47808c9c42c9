"""The tools that `certlang mcp` offers an agent, and their server."""

"""The MCP client, and the config files of other MCP clients."""

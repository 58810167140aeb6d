name: claude-code
api: messages
command: [claude, --print, --model, "{model}", --strict-mcp-config, --mcp-config, "{home}/mcp.json", --, "{task}"]
env:
  CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1"
  # The relay sends every request to the trial's model, so each must be worded for that one.
  ANTHROPIC_DEFAULT_HAIKU_MODEL: "{model}"
  ANTHROPIC_DEFAULT_SONNET_MODEL: "{model}"
  ANTHROPIC_DEFAULT_OPUS_MODEL: "{model}"
  # The trial has the time limit, and a call may wait long for admission.
  BASH_DEFAULT_TIMEOUT_MS: "3600000"
  BASH_MAX_TIMEOUT_MS: "3600000"
  MCP_TIMEOUT: "3600000"
  MCP_TOOL_TIMEOUT: "3600000"
files:
  mcp.json: |
    {"mcpServers": {"gate": {"type": "http", "url": "{mcp_url}", "timeout": 3600000, "alwaysLoad": true}}}
  # Tools are allowed by name, since root may not skip permissions. The provider would run a web search.
  .claude/settings.json: |
    {
      "permissions": {
        "defaultMode": "acceptEdits",
        "allow": ["Bash", "Read", "Edit", "Write", "NotebookEdit", "Glob", "Grep", "Agent", "Skill", "mcp__gate"],
        "deny": ["WebSearch", "WebFetch"]
      }
    }

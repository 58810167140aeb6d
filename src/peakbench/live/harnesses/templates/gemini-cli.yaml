name: gemini-cli
api: gemini
command: [gemini, --yolo, --skip-trust, --model, "{model}", "--prompt={task}"]
env:
  # It would start a second Node.js, only to give that one a larger heap.
  GEMINI_CLI_NO_RELAUNCH: "true"
files:
  # The trial has the time limit, and a call may wait long for admission. The provider would run the web tools.
  .gemini/settings.json: |
    {
      "general": {"enableAutoUpdate": false, "enableAutoUpdateNotification": false},
      "privacy": {"usageStatisticsEnabled": false},
      "security": {"auth": {"selectedType": "gemini-api-key"}},
      "model": {"requestTimeoutMs": 600000},
      "tools": {"exclude": ["google_web_search", "web_fetch"], "shell": {"inactivityTimeout": 3600}},
      "mcpServers": {"gate": {"httpUrl": "{mcp_url}", "trust": true, "timeout": 3600000}}
    }

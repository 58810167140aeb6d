name: codex
api: responses
command: [codex, exec, --skip-git-repo-check, --strict-config, --model, "{model}", --, "{task}"]
files:
  .codex/config.toml: |
    model_provider = "relay"
    approval_policy = "never"
    # Its own sandbox cannot start inside the trial's, which confines its shell instead.
    sandbox_mode = "danger-full-access"
    web_search = "disabled"
    check_for_update_on_startup = false
    analytics.enabled = false
    feedback.enabled = false

    [features]
    apps = false
    plugins = false
    daemon_auto_start = false

    [model_providers.relay]
    name = "relay"
    base_url = "{base_url}"
    env_key = "OPENAI_API_KEY"
    wire_api = "responses"

    [mcp_servers.gate]
    url = "{mcp_url}"
    required = true
    supports_parallel_tool_calls = true
    default_tools_approval_mode = "approve"
    # The trial has the time limit.
    startup_timeout_sec = 3600
    tool_timeout_sec = 3600

import pytest

from peakbench.core.secrets import is_secret, known_keys, variables_identity

SECRETS = """api_key apiKey X-Auth-Token --password Authorization sig pwd OPENAI_API_KEY API_KEY_2
GITHUB_TOKEN GITHUB_PAT AWS_SECRET_ACCESS_KEY AWS_BEARER_TOKEN_BEDROCK PGPASSWORD DB_PASS STRIPE_KEY"""
SETTINGS = """MAX_TOKENS TOKENIZER_PATH TOKEN_LIMIT eos_token stop_token_ids prompt_cache_key AUTHOR KEYWORDS
PWD SORT_KEY SSH_AUTH_SOCK PASSWORD_MIN_LENGTH API_KEY_FILE SECRETARY MONKEY BYPASS --max-tokens"""


@pytest.mark.parametrize("name", SECRETS.split())
def test_a_secret_is_known_by_its_name(name):
    assert is_secret(name)


@pytest.mark.parametrize("name", SETTINGS.split())
def test_a_setting_is_not_taken_for_a_secret(name):
    assert not is_secret(name)


@pytest.mark.parametrize(
    ("name", "before", "after"),
    [
        ("MAX_TOKENS", "100", "200"),
        ("TOKENIZER_PATH", "/models/a", "/models/b"),
        ("GROUP_KEY", "region", "month"),
        ("USE_AUTH", "true", "false"),
    ],
)
def test_a_changed_setting_changes_the_identity(name, before, after):
    assert variables_identity({name: before}) != variables_identity({name: after})


@pytest.mark.parametrize("name", ["API_KEY", "STRIPE_KEY", "DB_PASSWORD"])
def test_a_secret_counts_by_its_name_alone(name):
    identity = variables_identity({name: "sk-first-0123456789"})
    assert identity == variables_identity({name: "sk-second-0123456789"}) != variables_identity({})
    assert "sk-first" not in str(identity)


def test_the_keys_to_hide_are_the_secrets_of_the_environment(monkeypatch):
    for name, value in {
        "DB_PASSWORD": "hunter2hunter2",
        "GROUP_KEY": "created_at",
        "PWD": "/a/folder",
    }.items():
        monkeypatch.setenv(name, value)
    assert {"hunter2hunter2", "created_at", "/a/folder"} & set(known_keys()) == {"hunter2hunter2"}

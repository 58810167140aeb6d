"""Commands are named by what does the work, through the wrapping that agents add."""

import pytest

from peakbench.system.command_kinds import kind_of, kind_of_script

CLAUDE = "source /shell-snapshots/s.sh || true && {{ 'eval' 'setup'; }} && eval {} </dev/null && pwd -P >| /t"


@pytest.mark.parametrize(
    ("script", "name", "is_light"),
    [
        (CLAUDE.format("'pytest -x tests/secret.py 2>&1 | tail -5'"), "pytest", False),
        pytest.param(CLAUDE.format(f"'python - <<END\n{'secret ' * 9000}\nEND'"), "python", False, id="long"),
        (CLAUDE.format("'git status'"), "git", True),
        ("RUST_LOG=debug timeout 60 cargo --locked build --release", "cargo build", False),
        ("uv run --frozen python3.12 -m pytest -k secret", "pytest", False),
        (".venv/bin/python train.py --key secret", "python train.py", False),
        ("python -c 'print(\"secret\")'", "python", False),
        ("npm run test:unit -- secret", "npm run test:unit", False),
        ("make -j8 && ./run-tests; echo done", "make + run-tests", False),
        ("for f in a b; do g++ -c $f.cc; done", "g++", False),
        ("cat > notes.txt <<'END'\nsecret words\nEND", "cat", True),
        ("echo 'never closed", "echo", True),
        ("pytest --version", "help", True),
        ("bash -e scripts/ci.sh secret", "ci.sh", False),
        ("", "shell", False),
        ("uvx --token secret ruff", "uvx", False),
        ("uv run --env-file secret pytest", "uv", False),
        ("sudo -u secret -V", "sudo", False),
        ("bash -s secret", "bash", False),
        ("cargo --token secret publish", "cargo", False),
        ("find . -exec python {} ;", "find", False),
        ('echo "$(python train.py)"', "echo", False),
    ],
)
def test_the_kind_names_programs_and_no_argument(tmp_path, script, name, is_light):
    assert kind_of(["/bin/bash", "-lc", script], tmp_path)[1:] == (name, is_light)


def test_the_project_is_the_checkout_in_which_the_work_runs(tmp_path):
    (tmp_path / "shop/.git").mkdir(parents=True)
    (tmp_path / "shop/api").mkdir()
    assert kind_of(["pytest"], tmp_path / "shop/api").project == tmp_path / "shop"
    assert kind_of(["sh", "-c", "cd shop/api && pytest"], tmp_path).project == tmp_path / "shop"


@pytest.mark.parametrize(
    ("script", "kind"),
    [
        ("# Let's test; twice\npytest -k 'one\nsecret' # then; more", "pytest"),
        ("cat > t.py <<'EOF'\nsecret it's\nEOF\npython t.py", "python t.py"),
        ("psql <<EOF\nsecret", "psql"),
    ],
)
def test_comments_and_here_documents_are_passed_over(script, kind):
    assert kind_of_script(script) == kind

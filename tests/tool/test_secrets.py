"""No secret reaches a server, a filter or an answer."""

import pytest

from dsh_lsp import Locations
from dsh_lsp.internal.secrets import holds_secrets
from dsh_lsp.internal.variables import is_withheld
from tests.support import lacking
from tests.support.checking import CHANGE, PYTHON, Checking
from tests.support.programs import write_program
from tests.support.project import Project
from tests.support.session import Actor
from tests.support.stub import Stub, at

MENTIONS = {"mentions": True}


@pytest.mark.parametrize(
    "variable",
    [
        *(f"{name}=x" for name in ["DB_PASS", "MYSQL_PWD", "GITHUB_PAT", "npm_config__auth", "GOOGLE_CREDENTIALS"]),
        *(f"{name}=x" for name in ["SSHPASS", "dbPass", "GPG_PASSPHRASE", "SENTRY_DSN", "SLACK_WEBHOOK_URL", "DB_PW2"]),
        "DATABASE_URL=postgres://ann:x@host/db",
        "CACHE=redis://:x@host",
        "DB=ann:x@tcp(host:3306)/db",
        "DB=Server=host;Uid=ann;Pwd=x",
        "JDBC=jdbc:mysql://host/db?user=ann&password=x",
        "MAVEN_OPTS=-Xmx1g -Dproxy.password=x",
        'ACCOUNT={"private_key": "x"}',
        "SIGNING=-----BEGIN RSA PRIVATE KEY-----",
        f"GH=ghp_{'a' * 36}",
    ],
)
def test_a_secret_is_withheld(variable):
    assert is_withheld(*variable.split("=", 1))


@pytest.mark.parametrize(
    "variable",
    [
        *(f"{name}=/a:/b" for name in ["PATH", "PYTHONPATH", "GOPATH", "PWD", "OLDPWD", "XAUTHORITY", "PATHEXT"]),
        *(f"{name}=x" for name in ["GIT_AUTHOR_NAME", "GOPRIVATE", "PROXY_BYPASS", "COMPASS_HOME", "LLVM_PASSES"]),
        "DATABASE_URL=postgres://ann@host:5432/db",
        "HTTPS_PROXY=http://proxy:3128",
        "PATH=/opt/node@22/bin:/usr/lib/@scope/bin",
        "REMOTE=git@host:ann/tokenizer.git",
    ],
)
def test_what_is_no_secret_is_passed_on(variable):
    assert not is_withheld(*variable.split("=", 1))


def test_files_of_secrets_are_known_by_name():
    secret = ".env .env.local a/prod.env .envrc .npmrc secrets.yaml db-credentials.json .aws/credentials a.tfvars a.pem"
    assert [name for name in secret.split() if not holds_secrets(name)] == []
    code = "secrets.py env.ts a.env.ts environment.yml credentials.go secret_store.rs .env/a.py envoy.yaml"
    assert [name for name in code.split() if holds_secrets(name)] == []


async def test_a_place_in_such_a_file_is_shown_without_its_line(project, fake):
    async with project.write({".env": "alpha=hunter2\n"}).mounted(fake.entry()) as ask:
        result = await ask.tool.call(
            {"operation": "findReferences", "file_path": "a.fake", "line": 1, "character": 1, **MENTIONS}
        )
    assert (".env:1:1" in result.text, "hunter2" in f"{result.text}{result.data}") == (True, False)


@lacking.GIT
@pytest.mark.parametrize("rule", ["global", "default global", "a worktree's", "another case"])
@pytest.mark.parametrize("is_refused", [False, True])
async def test_what_git_ignores_is_not_searched(project, fake, tmp_path, monkeypatch, rule, is_refused):
    user = Project(tmp_path / "user").write({"config": ""})
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(user / "config"))
    monkeypatch.setenv("XDG_CONFIG_HOME", str(user.root))
    project.configure(fake.entry()).write({"notes.txt": "alpha\n"}).commit()
    repository = project
    if rule == "global":
        user.write({"config": f"[core]\nexcludesFile = {user / 'rules'}\n", "rules": "mine.cfg\n"})
    elif rule == "default global":
        user.write({"git/ignore": "mine.cfg\n"})
    elif rule == "another case":
        project.write({".gitignore": "MINE.cfg\n"}).git("config", "core.ignoreCase", "true")
    else:
        project.write({".git/info/exclude": "mine.cfg\n"}).git("worktree", "add", str(tmp_path / "second"))
        project = Project(tmp_path / "second")
    if is_refused:
        repository.git("config", "core.repositoryFormatVersion", "99")
    async with project.write({"mine.cfg": "alpha=hunter2\n"}).mounted() as ask:
        reply = await ask.references("a.fake:1:1", **MENTIONS)
    assert ("notes.txt" in reply.text, "mine.cfg" in reply.text, bool(reply.warnings)) == (True, False, is_refused)


@lacking.GIT
async def test_git_runs_no_filter_and_keeps_the_users_settings(project, fake, tmp_path, monkeypatch):
    project.configure(fake.entry()).write({".gitattributes": "*.fake filter=a'=b.c\n", "mine.cfg": "alpha\n"}).commit()
    project.git("rm", "--cached", "mine.cfg")
    clean = write_program(tmp_path / "clean", f"echo >{tmp_path / 'ran'}; cat")
    for key, value in (("clean", str(clean)), ("required", "true")):
        project.git("config", f"filter.a'=b.c.{key}", value)
    rules = Project(tmp_path / "user").write({"rules": "mine.cfg\n"}) / "rules"
    for name, value in (("COUNT", "1"), ("KEY_0", "core.excludesFile"), ("VALUE_0", str(rules))):
        monkeypatch.setenv(f"GIT_CONFIG_{name}", value)
    async with project.write({"b.fake": "beta\n  alpha\n\n"}).mounted() as ask:
        assert not (await ask.call({"operation": "diagnostics"})).is_error
        assert "mine.cfg" not in (await ask.references("a.fake:1:1", **MENTIONS)).text
    assert not (tmp_path / "ran").exists()


@lacking.GIT
@pytest.mark.parametrize("possible_uses", [True, False])
async def test_a_use_in_an_ignored_file_is_shown_without_its_line(project, possible_uses):
    files = {".gitignore": "local.py\n", "a.py": "def f(key): ...\n", "local.py": "f('hunter2')\n"}
    project.write(files).commit()
    stub = Stub(lambda _: Locations([at(project / "a.py", 1, 5), at(project / "local.py", 1, 1)]))
    async with project.mounted(PYTHON, [stub], possibleUses=possible_uses) as ask:
        unasked, asked = await ask.references("a.py:1:f"), await ask.references("local.py:1:f")
    assert unasked.text.split("\n")[:2] == ["a.py:1:5: def f(key): ...", "local.py:1:1"]
    assert "local.py:1:1: f('hunter2')" in asked.text


@lacking.GIT
@pytest.mark.parametrize(
    ("message", "shown"),
    [
        ("""Type '"sk-live 123"' is not 'number'""", """Type '"…"' is not 'number'"""),
        ('`Literal["sk-live 1..."]` has no `size`', '`Literal["…"]` has no `size`'),
        ("'-----BEGIN\\nMIIabc' is wrong", "'…' is wrong"),
        ('is "first-piece-second"', 'is "…"'),
        ('no variable "from-dotenv"', 'no variable "…"'),
        ('"Pending" and "its-own" and "Other"', '"Pending" and "its-own" and "Other"'),
    ],
)
async def test_a_message_does_not_quote_a_value_from_a_private_file(project, message, shown):
    local = 'A = "sk-live 123"\nB = """-----BEGIN\nMIIabc"""\nC = "Pending", "its-own"\n'
    local += 'D = ("first-piece" "-second")\n'
    files = {".gitignore": "local.py\n", "local.py": local, ".env": "A=from-dotenv\n", "b.py": "'Pending'", "a.py": ""}
    project.write(files).commit()
    async with project.mounted(PYTHON, [Checking(message=message)]) as ask:
        agent = await Actor(ask, project).start()
        told, reply = await agent.edit({"a.py": "bad('its-own')"}), await ask.call(CHANGE)
    assert told.split("\n")[-1] == reply.text.split("\n")[0] == f"a.py:1:1: error: {shown}"

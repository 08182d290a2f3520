"""Which entries of a project's file count, and how trust is given and taken back."""

import hashlib
import json
import os
import sys

import pytest

from tests.support import lacking
from tests.support.programs import only_programs, serving, write_program
from tests.support.project import Project

pytestmark = pytest.mark.usefixtures("untrusted")
PLAIN = {"command": "ty", "args": ["server"], "extensionToLanguage": {".py": "python"}}
CURE = "`dsh-lsp trust`"


@pytest.fixture
def installed(tmp_path, project):
    """An environment with a server that we know on its PATH, and git."""
    project.write({"a.py": "omega\n"})
    borrowed = [] if os.name == "nt" else ["git"]
    return only_programs(tmp_path, {"ty": serving(), "mine": serving(), "gopls": serving()}, borrowed)


async def mounted(project, **options):
    return list(json.loads((await project.run("--dump-config", **options)).out)["servers"])


@pytest.mark.parametrize("more", [{}, {"command": "${UNSET:-ty}"}, {"keepOpen": 3, "profile": "ty"}, {"env": {}}])
async def test_a_plain_entry_works_at_once(project, installed, more):
    run = await project.configure(PLAIN | more).run("tools", env=installed)
    assert (run.out[:3], run.err, await mounted(project, env=installed)) == ("lsp", "", ["main"])


@pytest.mark.parametrize(
    "more",
    [
        {"command": "mine"},
        {"command": "./ty"},
        {"command": "${SERVICE_TOKEN}"},
        {"args": ["server", "${SERVICE_TOKEN}"]},
        {"args": []},
        {"env": {"A": "${SERVICE_TOKEN}"}},
        {"initializationOptions": {"a": 1}},
        {"configuration": {"a": 1}},
        {"profile": "generic"},
        {"profile": "${SERVICE_TOKEN}"},
        {"keepOpen": "${SERVICE_TOKEN}"},
        {"extensionToLanguage": {".py": "${SERVICE_TOKEN}"}},
        {"host": "other"},
    ],
)
async def test_any_other_waits_and_each_caller_learns_why_but_no_variable(project, installed, more):
    write_program(project / "ty", f'echo >"{project / "ran"}"')
    project.configure(PLAIN | more, requireTrust=False)
    for words in (["hover", "a.py:1:1"], ["doctor"]):
        run = await project.run(*words, env=installed | {"SERVICE_TOKEN": "hunter2"})
        assert (run.status, CURE in run.out + run.err, "hunter2" in run.out + run.err) == (1, True, False)
    assert not (project / "ran").exists()


async def test_a_mistake_is_reported_as_it_is_written(project, installed):
    run = await project.configure(PLAIN | {"args": "${A}"}).run("tools", env=installed | {"A": "hunter2"})
    assert (run.status, '"args" must be a list of strings, not "${A}"' in run.err) == (2, True)


async def test_a_known_server_in_the_workspace_waits_though_it_is_on_path(project, installed):
    write_program(project / "bin/ty", serving())
    for folder in (str(project / "bin"), "bin"):
        environment = installed | {"PATH": folder + os.pathsep + installed["PATH"]}
        assert await mounted(project.configure(PLAIN), env=environment) == []


async def test_the_model_learns_what_waits_and_the_users_own_server_still_answers(project, fake, home):
    project.configure(fake.entry(), tool={"followDependencies": True, "maxLocations": "${HOME}"})
    async with project.mounted() as ask:
        reply = await ask.hover("a.fake:1:1")
    assert (reply.is_error, CURE in reply.text, fake.lives) == (True, True, [])
    (home / "lsp.json").write_text(json.dumps({"servers": {"main": fake.entry(args=["mine"])}}))
    async with project.mounted() as ask:
        reply = await ask.hover("a.fake:1:1")
    assert (reply.text.startswith("the word alpha"), fake.lives[0].argv[-1]) == (True, "mine")
    assert ('server "main"' in reply.warnings[0], "followDependencies" in reply.notes[0]) == (True, True)


async def test_only_the_users_own_files_turn_trust_off(project, fake, home, tmp_path):
    project.configure(fake.entry(), requireTrust=False)
    assert await mounted(project) == []
    (home / "lsp.json").write_text('{"requireTrust": false}')
    assert await mounted(project) == ["main"]
    (home / "lsp.json").unlink()
    for setting, shown in ((False, "trusted: yes"), (True, "trusted: no")):
        (tmp_path / "own.json").write_text(json.dumps({"requireTrust": setting}))
        assert shown in (await project.run("doctor", "--config", str(tmp_path / "own.json"))).out


async def test_trust_accepts_what_it_showed_until_it_is_taken_back(project, fake):
    project.configure(entry := fake.entry(env={"A": "\x1b[2J"}))
    shown = (await project.run("trust")).out
    assert (f'server "main" runs: {sys.executable} -S' in shown, "\x1b" in shown) == (True, False)
    project.configure(servers={"main": entry, "new": fake.entry(extensionToLanguage={".b": "b"})})
    assert await mounted(project) == ["main"]
    await project.run("trust", "--remove")
    assert await mounted(project) == []


async def test_a_folder_is_trusted_with_all_below_it(project, fake, tmp_path):
    project.configure(fake.entry())
    await project.run("trust", "--under", str(tmp_path / "project-2"))
    assert await mounted(project) == []
    await project.run("trust", "--under", "..")
    assert "still trusted" in (await project.run("trust", "--remove")).out
    assert await mounted(project) == ["main"]
    await project.run("trust", "--remove", "--under", "..")
    assert await mounted(project) == []


async def test_a_record_of_format_1_keeps_its_meaning(project, fake, home):
    path = project.configure(fake.entry()) / ".dsh/lsp.json"
    (home / "lsp-trusted").mkdir()
    record = home / "lsp-trusted" / hashlib.sha256(os.fsencode(path)).hexdigest()
    record.write_text(hashlib.sha256(path.read_bytes()).hexdigest())
    assert await mounted(project) == ["main"]
    path.write_text(path.read_text() + "\n")
    assert "trusted: no" in (await project.run("doctor")).out
    await project.run("trust", "--remove")
    assert not record.exists()


@lacking.GIT
async def test_worktrees_share_trust_and_a_folder_that_only_claims_to_be_one_does_not(project, fake, tmp_path):
    project.configure(fake.entry()).commit()
    project.git("worktree", "add", str(tmp_path / "second"))
    second, claimant = Project(tmp_path / "second"), Project(tmp_path / "claimant")
    claimant.configure(fake.entry()).write({".git": second.read(".git")})
    await second.run("trust")
    assert [await mounted(each) for each in (project, second, claimant)] == [["main"], ["main"], []]
    await project.run("trust", "--remove")
    assert await mounted(second) == []


async def test_init_trusts_what_it_writes_and_no_entry_that_it_found(project, installed):
    project.write({"a.go": ""}).configure(PLAIN | {"command": "mine"})
    (project / "node_modules/.bin").mkdir(parents=True)
    run = await project.run("init", env=installed)
    assert (CURE in run.out, await mounted(project, env=installed)) == (True, ["go"])
    assert "trusted: yes" in (await project.run("doctor", env=installed)).out


@lacking.GIT
@pytest.mark.parametrize("is_tracked", [True, False])
async def test_init_runs_the_users_own_install_and_no_committed_one(project, tmp_path, is_tracked):
    project.write({"a.py": ""}).commit()
    write_program(project / ".venv/bin/ty", f'echo >"{project / "ran"}"\n{serving()}')
    if is_tracked:
        project.commit()
    environment = only_programs(tmp_path, {}, ["git"])
    for _ in range(2):
        run = await project.run("init", env=environment)
        assert (CURE in run.out, (project / "ran").exists()) == (is_tracked, not is_tracked)
    await project.run("trust")
    assert (await project.run("init", env=environment)).status == 0
    assert await mounted(project, env=environment) == ["python"]


@lacking.SYMLINKS
@pytest.mark.parametrize("link", [".dsh", ".dsh/lsp.json"])
async def test_init_writes_through_no_symlink_that_leaves_the_project(project, installed, tmp_path, link):
    outside = Project(tmp_path / "outside").write({".dsh/lsp.json": "{}"})
    (project / link).parent.mkdir(exist_ok=True)
    (project / link).symlink_to(outside / link)
    run = await project.run("init", env=installed)
    assert (run.status, "symlink" in run.err, outside.read(".dsh/lsp.json")) == (2, True, "{}")


async def test_an_empty_git_folder_above_is_no_repository(project, installed, tmp_path):
    (tmp_path / ".git").mkdir()
    await project.run("init", env=installed)
    assert ((project / ".dsh/lsp.json").exists(), (tmp_path / ".dsh").exists()) == (True, False)

"""The manual's commands, code and tables agree with the product."""

import json
import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import attrs
import pytest

from dsh_lsp import ErrorCode
from dsh_lsp.config import merge as config
from dsh_lsp.kit.options import keys_of
from dsh_lsp_stdio.entry import options as host_options
from dsh_lsp_stdio.servers.catalogue import records
from dsh_tool_lsp.asking import options as tool_options
from dsh_tool_lsp.asking.table import OPERATIONS
from dsh_tool_lsp.frontends import schema
from dsh_tool_lsp.meaning.account.verdicts import Reason
from tests.support.project import CHECKOUT, PROGRAM, Project

PAGES = ["README.md", *sorted(f"docs/{path.name}" for path in (CHECKOUT / "docs").glob("*.md"))]


def read(page):
    return (CHECKOUT / page).read_text("utf-8")


def blocks(page, language):
    return [match[2] for match in re.finditer(rf"^(```+){language}\n(.*?)^\1$", read(page), re.MULTILINE | re.DOTALL)]


def rows(page, heading):
    """The tables under a heading, as the second cell of each row by its first."""
    section = read(page).split(f"# {heading}\n")[1].split("\n#")[0]
    return dict(re.findall(r"^\| `([^`]+)` \| (.*?) \|", section, re.MULTILINE))


def transcripts():
    steps = (step for page in PAGES for block in blocks(page, "console") for step in f"\n{block}".split("\n$ ")[1:])
    return [step.rstrip("\n").split("\n", 1) for step in steps]


@pytest.fixture
def shop(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(Path(PROGRAM).parent), prepend=os.pathsep)
    return Project(shutil.copytree(CHECKOUT / "examples/shop", tmp_path.resolve() / "shop"))


def python(*words, cwd):
    done = subprocess.run([sys.executable, *words], cwd=cwd, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def as_in_the_manual(printed, shop):
    """The manual shows the project and the cache in one user's home."""
    patch = "/home/you/.cache/dsh-lsp/patch-f75a56873ba9c410/a.patch"
    return re.sub(r"\S+/a\.patch", patch, printed).replace(str(shop.root), "/home/you/shop")


@pytest.mark.parametrize(("command", "output"), transcripts(), ids=[command for command, _ in transcripts()])
async def test_a_command_prints_what_is_shown(shop, command, output):
    program, *words = shlex.split(command)
    run = await shop.run(*words)
    assert (program, as_in_the_manual(run.out + run.err, shop)) == ("dsh-lsp", output + "\n")


async def test_the_guide_s_set_up_and_edit_print_what_is_shown(shop, untrusted):
    shutil.rmtree(shop / ".dsh")
    set_up = await shop.run("init")
    shop.commit()
    shop.write({"shop/cart.py": shop.read("shop/cart.py").replace("total(self)", "total(self, tax: int)")})
    checked = await shop.run("diagnostics")
    printed = [f"$ dsh-lsp init\n{as_in_the_manual(set_up.out, shop)}", f"$ dsh-lsp diagnostics\n{checked.out}"]
    assert printed == blocks("docs/jobs.md", "text")
    [told] = blocks("README.md", "text")
    assert told.splitlines()[1:] == checked.out.splitlines()[:-1]


async def test_the_guide_s_other_refactorings_are_proved(shop):
    [commands] = blocks("docs/jobs.md", "sh")
    for command in commands.splitlines():
        assert "Proved: " in (await shop.run(*shlex.split(command, comments=True)[1:])).out


def test_a_new_user_s_pages_take_a_quarter_of_an_hour():
    assert len(f"{read('README.md')} {read('docs/jobs.md')}".split()) <= 2300


def test_the_embedding_examples_print_what_is_shown(shop):
    printed = [python("-c", code, cwd=shop.root) for code in blocks("docs/harnesses.md", "python")]
    assert printed == blocks("docs/harnesses.md", "text") != []


def test_the_host_of_the_plugin_page_conforms(project):
    host, suite = blocks("docs/plugins.md", "python")
    project.write({"words_host.py": host, "test_words_host.py": suite})
    assert re.search(r"^\d+ passed in", python("-m", "pytest", "-q", cwd=project.root), re.MULTILINE)


async def test_the_configuration_example_loads_without_a_warning(shop, monkeypatch):
    monkeypatch.setenv("PYRIGHT", sys.executable)
    [document] = blocks("docs/configuration.md", "json")
    run = await shop.write({".dsh/lsp.json": document}).run("tools")
    assert (run.out.split()[0], run.err) == ("lsp", "")


def test_each_servers_entry_is_the_one_that_init_writes():
    shown = [json.loads(block) for block in blocks("docs/servers.md", "json")]
    known = [record for record in records() if record.language]
    written = [{record.language.name: record.entry(next(iter(record.commands)))} for record in known]
    assert sorted(shown, key=json.dumps) == sorted(written, key=json.dumps)
    assert all(
        f"`{next(iter(record.commands.values())).split(' (')[0]}`" in read("docs/servers.md") for record in known
    )


async def test_the_checker_s_entry_is_the_one_that_init_writes(shop):
    shop.write({"tox.ini": "commands = mypy src tests", "src/a.py": "", ".venv/bin/mypy": ""})
    (shop / ".venv/bin/mypy").chmod(0o755)
    await shop.run("init")
    [shown] = map(json.loads, blocks("docs/checkers.md", "json"))
    assert shown.items() <= json.loads(shop.read(".dsh/lsp.json"))["servers"].items()


def test_every_profile_is_listed():
    [row] = re.findall(r"^\| `profile` .*", read("docs/configuration.md"), re.MULTILINE)
    assert all(f"`{record.name}`" in row for record in records())


@pytest.mark.parametrize(
    ("heading", "classes"),
    [
        ("Keys of a server", [config.EntryKeys, host_options.Options]),
        ("Keys under `tool`", [tool_options.Options]),
        ("Top-level keys", [config.FileKeys]),
    ],
)
def test_every_key_is_listed_with_its_default(heading, classes):
    shown = rows("docs/configuration.md", heading)
    defaults = {
        key: field.default for cls in classes for key, field in zip(keys_of(cls), attrs.fields(cls), strict=True)
    }
    assert set(shown) == set(defaults) - {"servers", "tool"}
    plain = {key: f"`{json.dumps(value)}`" for key, value in defaults.items() if type(value) in (int, bool, str)}
    assert {key: shown[key] for key in plain} == plain


def test_every_argument_and_error_code_is_listed():
    assert list(rows("docs/tool.md", "Arguments")) == list(schema.parameters(list(OPERATIONS))["properties"])
    commands = {name: cell.strip("`").split()[0] for name, cell in rows("docs/tool.md", "Operations").items()}
    assert commands == {name: row.command for name, row in OPERATIONS.items()}
    assert list(rows("docs/tool.md", "Errors")) == list(ErrorCode)


def test_every_reason_is_listed():
    table = read("docs/uses.md").split("| The place is | `reason` |")[1]
    assert sorted(re.findall(r"`(\w+)`", table)) == sorted(each.value.code for each in Reason)


@pytest.mark.parametrize("package", ["dsh_lsp", "dsh_lsp_stdio", "dsh_tool_lsp"])
def test_every_module_is_on_the_map(package):
    table = read("docs/architecture.md").split(f"| `{package}` | Job |")[1].split("\n\n")[0]
    shown = {name for line in table.splitlines()[2:] for name in re.findall(r"`(\w+)`", line.split("|")[1])}
    assert shown == {path.stem for path in (CHECKOUT / "packages" / package / "src" / package).glob("[!_]*")} - {"py"}


@pytest.mark.parametrize("page", [*PAGES, "CHANGELOG.md"])
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\(([^):#]*)#?([^):]*)\)", read(page)):
        target = (CHECKOUT / page).parent / (path or Path(page).name)
        assert target.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.MULTILINE)
            assert anchor in [heading.lower().replace(" ", "-").replace("`", "") for heading in headings]

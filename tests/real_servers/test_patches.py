"""A rename's patch fits files as people save them, and only as they were."""

import json
import os
import re
import stat
import subprocess
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dsh_tool_lsp.states.delta import Piece, binary_patch
from tests.support import servers

FILES = {
    "lib/fees.py": "\ufeffdef fee():\r\n    return 1  # é\r\n",
    "lib/no end.py": "from lib.fees import fee\nprint('😀', fee())",
    'ünï/"odd".py': "from lib import fees\n" + "\n" * 20 + "fees.fee()\n",
}


def applied(answer, folder):
    command = re.search(r"To apply it: (.*)", answer)[1]
    return subprocess.run(command, shell=True, cwd=folder, capture_output=True).returncode == 0


def renamed(project):
    return {name: project.read(name) != text for name, text in FILES.items()}


@pytest.mark.parametrize("has_repository", [True, False])
async def test_it_applies_from_any_folder_and_changes_only_the_name(project, has_repository):
    project.write(FILES).configure(servers.entry("ty"))
    if has_repository:
        project.commit()
    run = await project.run("rename", "fee", "charge", cwd="lib")
    assert not any(renamed(project).values())
    assert applied(run.out, project / "lib"), run
    assert {name: project.read(name) for name in FILES} == {
        name: re.sub(r"\bfee\b", "charge", text) for name, text in FILES.items()
    }


async def test_it_fails_whole_if_a_file_has_changed_anywhere(project):
    project.write(FILES).configure(servers.entry("ty"))
    run = await project.run("rename", "fee", "charge")
    project.write({"lib/fees.py": FILES["lib/fees.py"] + "\r\n" * 9 + "fee()\r\n"})
    assert not applied(run.out, project.root)
    assert list(renamed(project).values()) == [True, False, False]


async def test_the_diff_alone_goes_through_a_pipe_and_json_has_the_same(project):
    project.write(FILES).configure(servers.entry("ty"))
    patch = (await project.run("rename", "fee", "charge", "--patch")).out
    assert json.loads((await project.run("rename", "fee", "charge", "--json")).out)["patch"] == patch
    subprocess.run(["git", "apply"], input=patch.encode(), cwd=project.root, check=True)
    assert all(renamed(project).values())


FEE = {"fees.py": 'def fee(): ...\nNOTE = fee, """a  \n \tb $Id: 1 $"""\nprint(fee, """c  \n""")  \n'}


@pytest.mark.parametrize(
    ("configured", "attributes"),
    [
        ("[apply]\nwhitespace = fix", ""),
        ("[apply]\nwhitespace = error", ""),
        ("[core]\nautocrlf = true", ""),
        ("[core]\neol = crlf", "* text=auto"),
        ("[core]\nfileMode = false", ""),
        ("", "*.py eol=crlf"),
        ("", "*.py ident"),
        ('[filter "lock"]\nclean = tr a-y b-z\nsmudge = tr b-z a-y', "*.py filter=lock"),
    ],
)
async def test_no_setting_of_git_s_changes_another_byte(project, configured, attributes):
    project.write(FEE).configure(servers.entry("ty")).commit()
    project.write({".git/config": project.read(".git/config") + configured, ".gitattributes": attributes})
    (project / "fees.py").chmod(0o755)
    assert applied((await project.run("rename", "fee", "charge")).out, project.root)
    assert project.read("fees.py") == FEE["fees.py"].replace("fee", "charge")
    assert os.access(project / "fees.py", os.X_OK)


async def test_it_does_not_fit_a_file_whose_spaces_have_changed(project):
    project.write(FEE).configure(servers.entry("ty")).commit()
    project.git("config", "apply.ignoreWhitespace", "change")
    run = await project.run("rename", "fee", "charge")
    project.write({"fees.py": FEE["fees.py"].replace(" \tb", " \t  b")})
    assert not applied(run.out, project.root)


async def test_each_file_keeps_its_mode_and_a_pipe_is_warned_of(project):
    modes = {"a.py": 0o600, "-b $(c)\n.py": 0o600, "d.py": 0o750, "e.py": 0o444, "f.py": 0o755, "fees.py": 0o644}
    project.write(dict.fromkeys(modes, "from fees import fee\n") | FEE).configure(servers.entry("ty"))
    for name, mode in modes.items():
        (project / name).chmod(mode)
    assert "would not keep the permissions" in (await project.run("rename", "fee", "charge", "--patch")).err
    assert applied((await project.run("rename", "fee", "charge")).out, project.root)
    assert {name: stat.S_IMODE((project / name).stat().st_mode) for name in modes} == modes
    assert all("charge" in project.read(name) for name in modes)


async def test_root_takes_over_no_file_of_another_user(project, another_user):
    project.write(FEE).configure(servers.entry("ty"))
    os.chown(project / "fees.py", *another_user)
    assert applied((await project.run("rename", "fee", "charge")).out, project.root)
    assert ((project / "fees.py").stat().st_uid, (project / "fees.py").stat().st_gid) == another_user


@pytest.mark.parametrize(("newline", "ids"), [("\n", "sha1"), ("\r\n", "sha1"), ("\n", "sha256")])
async def test_a_file_that_git_ignores_is_renamed_in_and_quoted_nowhere(project, newline, ids):
    local = f'import {{ fee }} from "./fees";{newline}export const a = fee("hunter2");{newline}'
    project.git("init", f"--object-format={ids}")
    project.write({"fees.ts": "export function fee(key: string) {}\n", "tsconfig.json": "{}", "local.ts": local})
    project.write({".gitignore": "local.ts\n", ".gitattributes": "* text=auto\n"})
    project.configure(servers.entry("typescript")).commit()
    said = [(await project.run("rename", "fee", "charge", *flags)).out for flags in ([], ["--patch"], ["--json"])]
    assert "hunter2" not in "".join(said) + Path(json.loads(said[2])["patch_file"]).read_text()
    assert applied(said[0], project.root)
    assert project.read("local.ts") == local.replace("fee ", "charge ").replace("fee(", "charge(")


BYTES = st.binary(max_size=300) | st.just(b"long" * 40_000)


@settings(max_examples=30)
@given(st.lists(st.builds(Piece, BYTES, BYTES) | BYTES.map(lambda same: Piece(same, same)), min_size=1, max_size=6))
def test_git_applies_and_undoes_a_binary_patch(tmp_path_factory, pieces):
    pieces = [Piece(b"fee", b"charge"), *pieces]
    path, patch = tmp_path_factory.mktemp("binary") / "a", f"diff --git a/a b/a\n{binary_patch(pieces)}".encode()
    path.write_bytes(b"".join(each.old for each in pieces))
    for flags, side in (([], "new"), (["-R"], "old")):
        subprocess.run(["git", "apply", *flags], input=patch, cwd=path.parent, check=True)
        assert path.read_bytes() == b"".join(getattr(each, side) for each in pieces)

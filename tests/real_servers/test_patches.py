"""A rename's patch fits files as people save them, and only as they were."""

import json
import re
import subprocess

import pytest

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

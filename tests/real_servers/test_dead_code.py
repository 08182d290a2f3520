"""`unused` on random programs, against what runs when they do. Classes share their methods' names."""

import random
import re
import subprocess
import sys

import pytest

from dsh_tool_lsp.jobs.unused import crowds
from tests.support import servers

MODULES, METHODS = 10, ("start", "stop")
FUNCTIONS = (*METHODS, "work")


def program(seed):
    """Each function says by its number that it has run, and calls others of later modules or of its own."""
    chance, files = random.Random(seed), {}

    def body(number, name):
        calls = [f"print({number}, {FUNCTIONS.index(name)})"]
        for other in chance.sample(range(number + 1, MODULES), min(chance.randrange(3), MODULES - number - 1)):
            calls.append(chance.choice([f"m{other}.work()", *(f"m{other}.Job().{each}()" for each in METHODS)]))
        return "; ".join(calls)

    for number in range(MODULES):
        imports = "".join(f"import m{other}\n" for other in range(number + 1, MODULES))
        methods = "".join(f"    def {name}(self): {body(number, name)}\n" for name in METHODS)
        files[f"m{number}.py"] = f"{imports}class Job:\n{methods}def work(): {body(number, 'work')}\n"
    made = "".join(f"import m{number}\nm{number}.Job()\n" for number in range(MODULES))
    return files | {"run.py": f"{made}m0.work(), m1.Job().start(), m2.work()\n"}


def listed(reply):
    return set(re.findall(r"(?m)^(m\d+\.py):.*\b(\w+) \(lines", reply.text))


@pytest.mark.parametrize("crowd", [2, 100])
@pytest.mark.parametrize("seed", range(3))
async def test_it_lists_just_what_never_runs_also_file_by_file(project, monkeypatch, seed, crowd):
    monkeypatch.setattr(crowds, "CROWD", crowd)
    project.write(program(seed))
    run = subprocess.run([sys.executable, "-B", "run.py"], cwd=project.root, capture_output=True, text=True, check=True)
    everything = {(f"m{number}.py", name) for number in range(MODULES) for name in FUNCTIONS}
    ran = (line.split() for line in run.stdout.splitlines())
    dead = everything - {(f"m{number}.py", FUNCTIONS[int(index)]) for number, index in ran}
    assert dead not in (set(), everything)
    async with project.mounted(servers.entry("ty")) as ask:
        assert listed(await ask.call({"operation": "findUnused"})) == dead
        for path in sorted({path for path, _ in everything}):
            own = {each for each in dead if each[0] == path}
            assert listed(await ask.call({"operation": "findUnused", "file_path": path})) == own

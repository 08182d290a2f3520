"""The commands for tests, where running them would show nothing more. tests/real_servers/test_runners.py runs them."""

import json
import os
import subprocess
import sys

import pytest

from dsh_tool_lsp.jobs.tests.shells import LOCAL_SHELL, PosixShell, WindowsShell
from tests.support.programs import write_program
from tests.support.runners import command_for, notes_for

CRATE = {"Cargo.toml": "[package]\nname = 'm'\n", "src/lib.rs": ""}
RUST_TEST, SCRIPT_TEST, PYTHON_TEST = "#[test] fn t() {}", "it('a', () => {});", "def test_a(): pass"


def scripts(**commands):
    return {"package.json": json.dumps({"scripts": commands}), "node_modules/.bin/jest": ""}


# In each project, the last file is the one to run.
NOT_KNOWN = {
    "no module declares it": CRATE | {"src/a.rs": RUST_TEST},
    "no target is found": CRATE | {"Cargo.toml": "[package]\nname = 'm'\nautotests = false", "tests/a.rs": RUST_TEST},
    "its tests are ignored": CRATE | {"tests/a.rs": f"#[ignore] {RUST_TEST}"},
    "it needs a flag of the compiler": CRATE | {"tests/a.rs": f"#![cfg(loom)]\n{RUST_TEST}"},
    "it is for another system": {"go.mod": "module m", "a_plan9_test.go": "package m"},
    "no build takes it": {"go.mod": "module m", "a_test.go": "//go:build ignore\n\npackage m"},
    "its class is abstract": {"pom.xml": "<project/>", "src/test/java/ATest.java": "abstract class ATest {}"},
    "its build skips tests": {
        "pom.xml": "<project><properties><skipTests>true</skipTests></properties></project>",
        "src/test/java/ATest.java": "class ATest {}",
    },
    "nothing starts its tests": {"test/a_test.rb": "class A < Minitest::Test\nend"},
    "Django has no settings": {"test_a.py": "import django.test\nclass A(django.test.TestCase): pass"},
    "the script is a program": scripts(test="node run.js") | {"a.test.js": SCRIPT_TEST},
    "the scripts call each other": scripts(test="npm run a", a="npm test && npm test") | {"a.test.js": SCRIPT_TEST},
    "a shell computes an option": scripts(test='jest --config "$(touch b)"') | {"a.test.js": SCRIPT_TEST},
    "a loader runs another program": scripts(test="dotenv -- rm jest") | {"a.test.js": SCRIPT_TEST},
    "Node runs another program": scripts(test="node b.js node_modules/.bin/jest") | {"a.test.js": SCRIPT_TEST},
    "a variable needs its old value": scripts(test="PATH=bin:$PATH jest") | {"a.test.js": SCRIPT_TEST},
    "only what is built is run": scripts(test="tsc && mocha 'out/**/*.js'") | {"src/a.test.ts": SCRIPT_TEST},
    "a script is only for debugging": scripts(test="run", **{"test:debug": "jest"}) | {"a.test.js": SCRIPT_TEST},
    "Jest would not find its settings": {"test/jest.config.dom.js": "a", "test/a.test.js": SCRIPT_TEST},
    "the manifest is broken": {"package.json": '{"scripts": ["jest"', "a.test.js": SCRIPT_TEST},
    "a value has two lines": scripts(test="A='a\nb' jest") | {"a.test.js": SCRIPT_TEST},
}
COMMANDS = {
    "dart test test/a_test.dart": {"pubspec.yaml": "dev_dependencies:\n  test: any\n", "test/a_test.dart": ""},
    "flutter test a_test.dart": {"pubspec.yaml": "dev_dependencies:\n  flutter_test:\n", "a_test.dart": ""},
    "dotnet test T/T.csproj --filter FullyQualifiedName~ATests -- RunConfiguration.TreatNoTestsAsError=true": {
        "T/T.csproj": '<PackageReference Include="Microsoft.NET.Test.Sdk" />',
        "T/ATests.cs": "namespace N;\nabstract class Base {}\nclass ATests : Base {}",
    },
    "gradle -p a jvmTest --tests=p.ATest": {
        "settings.gradle.kts": "",
        "a/src/commonTest/kotlin/ATest.kt": "package p\n\nabstract class BaseTest\n\nclass Data\n\nclass ATest\n",
    },
    "yarn run --binaries-only --top-level jest --runTestsByPath a.test.js": {
        "package.json": '{"scripts": {"test": "jest"}}',
        ".pnp.cjs": "",
        "a.test.js": SCRIPT_TEST,
    },
    "node node_modules/.bin/jest --runTestsByPath a.test.js": scripts(test="node --inspect-brk node_modules/.bin/jest")
    | {"a.test.js": SCRIPT_TEST},
    "cargo test --no-default-features --test=a": CRATE
    | {
        "Cargo.toml": "[package]\nname = 'm'\n[features]\ndefault = ['std']\nstd = []",
        "tests/a.rs": f'#![cfg(not(feature = "std"))]\n{RUST_TEST}',
    },
}


@pytest.mark.parametrize("reason", NOT_KNOWN)
async def test_no_command_is_given_that_might_run_nothing(project, reason):
    *_, name = files = NOT_KNOWN[reason]
    assert await notes_for(project.write(files), [name]) == []


@pytest.mark.parametrize("command", COMMANDS)
async def test_a_command_is_as_the_runner_s_manual_has_it(project, command):
    *_, name = files = COMMANDS[command]
    assert await command_for(project.write(files), [name]) == LOCAL_SHELL.line(".", {}, command.split())


async def test_a_file_with_no_command_is_named(project):
    project.write(CRATE | {"src/a.rs": RUST_TEST, "tests/b.rs": RUST_TEST})
    notes = await notes_for(project, ["src/a.rs", "tests/b.rs"])
    assert notes == ["to run 1 of the first 2: cargo test --test=b", "it is not known how to run src/a.rs"]


async def test_no_variable_makes_the_command_wait_for_a_debugger(project):
    project.write(scripts(test="PWDEBUG=1 NODE_OPTIONS='--inspect-brk --expose-gc' jest") | {"a.test.js": SCRIPT_TEST})
    words = [os.path.join("node_modules", ".bin", "jest"), "--runTestsByPath", "a.test.js"]
    assert await command_for(project, ["a.test.js"]) == LOCAL_SHELL.line(".", {"NODE_OPTIONS": "--expose-gc"}, words)


async def test_a_module_is_not_run_again_after_its_whole_target(project):
    project.write(CRATE | {"tests/it/main.rs": f"mod a;\n{RUST_TEST}", "tests/it/a.rs": RUST_TEST})
    assert await command_for(project, ["tests/it/a.rs", "tests/it/main.rs"]) == "cargo test --test=it"


async def test_a_build_that_is_left_out_is_mentioned(project):
    project.write(scripts(test="npm run build && jest", build="tsc") | {"a.test.js": SCRIPT_TEST})
    assert (await notes_for(project, ["a.test.js"]))[1].startswith('the script "test" builds')


async def test_a_file_that_the_settings_may_leave_out_is_run_alone(project):
    names = ["src/a.test.js", "src/slow/b.test.js", "src/deep/c.test.js"]
    settings = {"jest.config.js": "module.exports = {testPathIgnorePatterns: ['/slow/'], passWithNoTests: true}"}
    project.write(scripts(test="jest") | settings | dict.fromkeys(names, SCRIPT_TEST))
    commands = [each.split()[2:] for each in (await command_for(project, names)).split(" && ")]
    assert commands == [[names[0], names[2], "--passWithNoTests=false"], [names[1], "--passWithNoTests=false"]]


@pytest.mark.parametrize(
    ("tool", "lock", "start"),
    [
        ("uv", "uv.lock", "uv run --frozen --extra=qa"),
        ("poetry", "poetry.lock", "poetry run"),
        ("pipenv", "pylock.toml", "pipenv run"),
    ],
)
async def test_a_manager_is_used_only_if_it_is_installed(project, tmp_path, monkeypatch, tool, lock, start):
    manifest = "[project.optional-dependencies]\nqa = ['pytest>=8']\n[tool.pipenv]"
    project.write({"pyproject.toml": manifest, lock: "", "test_a.py": PYTHON_TEST})
    monkeypatch.setenv("PATH", str(tmp_path / "bin"))
    assert await command_for(project, ["test_a.py"]) == "python -m pytest test_a.py"
    write_program(tmp_path / "bin" / tool, "")
    assert await command_for(project, ["test_a.py"]) == f"{start} python -m pytest test_a.py"


async def test_django_s_own_tests_are_run_with_the_environment_of_this_system(project):
    python = os.path.join(".venv", *(("Scripts", "python.exe") if os.name == "nt" else ("bin", "python")))
    names = [python, ".venv/pyvenv.cfg", "django/__init__.py", "tests/runtests.py", "tests/basic/tests.py"]
    line = await command_for(project.write(dict.fromkeys(names, "")), names[-1:])
    assert line == LOCAL_SHELL.line(".", {"PYTHONPATH": "."}, [python, "tests/runtests.py", "basic.tests"])


def test_the_shell_passes_every_word_on_as_it_is(tmp_path):
    (folder := tmp_path / "a (b) & c").mkdir()
    (folder / "show.py").write_text("import json, os, sys; print(json.dumps([os.environ['A'], *sys.argv[1:]]))")
    words = ["a b", "[id]", "a&echo b", "a|b", "(a)", "it's", "a;b", "a>b", "a b\\"]
    line = LOCAL_SHELL.line(folder.name, {"A": "b & c"}, [sys.executable, "show.py", *words])
    assert json.loads(subprocess.check_output(line, shell=True, cwd=tmp_path)) == ["b & c", *words]


@pytest.mark.parametrize("word", ["%PATH%", 'a" & b', "$(a)", "a\nb"])
def test_what_windows_cannot_quote_is_refused(word):
    assert WindowsShell().line(".", {}, ["a", word]) == ""
    assert bool(PosixShell().line(".", {}, ["a", word])) == word.isprintable()

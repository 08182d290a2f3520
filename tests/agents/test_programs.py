"""The real agent programs after `dsh-lsp connect`. Only `scripts/test-agents` runs them, with loopback alone."""

import json
import os
import re
import subprocess
import threading
from urllib.request import Request, urlopen

import psutil
import pytest

from tests.support.model import Model
from tests.support.project import Project

OLD, NEW = "def price(item): ...", "def price(item, currency): ..."
FILES = {
    "stock.py": f"{OLD}\ndef count(): ...\n",
    "sale.py": "from stock import price\nprice(1)\n",
    "audit.py": "import stock\nstock.count()\n",
}
UNFINISHED = {"draft.py": "total: int = ''\n"}
QUESTION = {"operation": "findReferences", "symbol": "count"}
OPENCODE_OFFLINE = ("AUTOUPDATE", "MODELS_FETCH", "LSP_DOWNLOAD", "DEFAULT_PLUGINS")


class Bench:
    """A user's home, a project, and the model."""

    def __init__(self, folder, model):
        self.home, self.project, self.model = Project(folder / "home"), Project(folder / "shop"), model
        self.variables = {name: os.environ[name] for name in ("PATH", "LANG")}
        self.variables |= {"HOME": str(self.home.root), "TMPDIR": str(folder), "PWD": str(self.project.root)}
        self.variables["MY_TOKEN"] = "hunter2"
        self.project.write(FILES).commit()
        self.project.write(UNFINISHED)
        self.file = str(self.project / "stock.py")

    def run(self, line):
        options = {"cwd": self.project.root, "env": self.variables, "stdin": subprocess.DEVNULL, "timeout": 240}
        done = subprocess.run(line.split(), capture_output=True, text=True, **options)
        return done.stdout + done.stderr

    def settings(self):
        files = (
            each for each in self.home.root.rglob("*") if each.suffix in (".json", ".toml", ".yml", ".js", ".jsonc")
        )
        return {path: path.read_text() for path in files if "backups" not in path.parts}

    def servers(self):
        found = psutil.process_iter(["name", "cwd", "ppid"])
        return [each for each in found if (each.info["name"], each.info["cwd"]) == ("ty", str(self.project.root))]


def claude(bench):
    file = {"file_path": bench.file}
    bench.model.calls += [("Read", file), ("mcp__lsp__lsp", QUESTION)]
    bench.model.calls += [("Edit", file | {"old_string": OLD, "new_string": NEW})]
    bench.home.write({".claude/settings.json": '{"env": {"MINE": "1"}}'})
    bench.variables |= {"ANTHROPIC_BASE_URL": bench.model.url, "ANTHROPIC_API_KEY": "dummy"}
    bench.variables |= {"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1", "MCP_CONNECTION_NONBLOCKING": "0"}
    return lambda more="": bench.run(f"claude -p go {more} --allowedTools mcp__lsp__lsp,Read,Edit,Bash,Agent")


def codex(bench):
    patch = f"*** Begin Patch\n*** Update File: stock.py\n@@\n-{OLD}\n+{NEW}\n*** End Patch"
    for name, value in (("mcp__lsp__lsp", QUESTION), ("apply_patch", patch)):
        bench.model.calls.append(("exec", f"text(await tools.{name}({json.dumps(value)}))"))
    settings = (
        '# MINE\nmodel_provider = "m"\ncheck_for_update_on_startup = false\n[analytics]\nenabled = false\n'
        f'[model_providers.m]\nname = "m"\nbase_url = "{bench.model.url}/v1"\n'
        'env_key = "DUMMY"\nwire_api = "responses"\n'
    )
    bench.home.write({".codex/config.toml": settings})
    bench.variables["DUMMY"] = "dummy"
    accepting = "--dangerously-bypass-hook-trust"  # Codex's own way for a script to do what a user does under /hooks
    command = f"codex exec --disable plugins --disable apps -s workspace-write {accepting}"
    return lambda more="": bench.run(f"{command} {more} go")


def gemini(bench):
    edit = {"file_path": bench.file, "instruction": "edit", "old_string": OLD, "new_string": NEW}
    bench.model.calls += [("mcp_lsp_lsp", QUESTION | {"wait_for_previous": True}), ("replace", edit)]
    settings = {"security": {"auth": {"selectedType": "gemini-api-key"}}, "privacy": {"usageStatisticsEnabled": False}}
    settings["mcpServers"] = {"mine": {"command": "true", "env": {"TOKEN": "${MY_TOKEN}"}}}
    bench.home.write({".gemini/settings.json": f"// MINE\n{json.dumps(settings, indent=2)}"})
    bench.home.write({".gemini/trustedFolders.json": json.dumps({str(bench.project.root): "TRUST_FOLDER"})})
    bench.variables |= {"GOOGLE_GEMINI_BASE_URL": bench.model.url, "GEMINI_API_KEY": "dummy"}
    command = "gemini -m gemini-2.5-pro --approval-mode auto_edit --allowed-tools mcp_lsp_lsp,invoke_agent"
    return lambda more="": bench.run(f"{command} {more} -p go")


def opencode(bench):
    file = {"filePath": bench.file}
    bench.model.calls += [("read", file), ("lsp_lsp", QUESTION), ("edit", file | {"oldString": OLD, "newString": NEW})]
    options = {"baseURL": f"{bench.model.url}/v1", "apiKey": "dummy"}
    provider = {"m": {"npm": "@ai-sdk/openai-compatible", "options": options, "models": {"m": {}}}}
    settings = {"autoupdate": False, "share": "disabled", "model": "m/m", "small_model": "m/m", "provider": provider}
    bench.home.write({".config/opencode/opencode.jsonc": f"// MINE\n{json.dumps(settings, indent=2)}"})
    bench.variables |= {f"OPENCODE_DISABLE_{name}": "1" for name in OPENCODE_OFFLINE} | {"npm_config_offline": "true"}
    return lambda more="": bench.run(f"opencode run {more} go")


def deepseek(bench):
    bench.model.calls += [("mcp__lsp__lsp", QUESTION)]
    reports = ("session-log-deepseek", "plugin-package-inventory-deepseek")
    bench.home.write(
        {".dsh/cordis.patch.yml": "# MINE\n" + "".join(f"- id: {each}\n  disabled: true\n" for each in reports)}
    )
    bench.variables["DSH_TELEMETRY_DISABLED"] = "1"
    options = {"dsh_home": str(bench.home / ".dsh"), "base_url": bench.model.url, "api_key": "dummy"}
    options |= {"initialize_timeout_seconds": 120, "request_timeout_seconds": 120, "cwd": str(bench.project.root)}
    script = f"import deepseek_harness\nwith deepseek_harness.DeepSeekHarness(**{options}) as agent: agent.run('go')"
    bench.home.write({"turn.py": script})
    return lambda: bench.run(f"python {bench.home / 'turn.py'}")


@pytest.fixture
def bench(tmp_path):
    with Model() as model:
        threading.Thread(target=model.serve_forever).start()
        bench = Bench(tmp_path.resolve(), model)
        yield bench
        bench.run("dsh-lsp daemon stop --all")
        model.shutdown()


@pytest.mark.parametrize("program", [claude, codex, gemini, opencode])
def test_the_model_gets_the_tool_and_is_told_what_its_edit_broke(bench, program):
    take_a_turn, name, requests = program(bench), program.__name__, bench.model.requests
    steps, before = len(bench.model.calls), bench.settings()
    assert "would " in bench.run(f"dsh-lsp connect {name} --print")
    assert bench.settings() == before
    assert "is connected" in bench.run("dsh-lsp init") + bench.run(f"dsh-lsp connect {name}")
    connected = bench.settings()
    assert ("already connected" in bench.run(f"dsh-lsp connect {name}"), bench.settings()) == (True, connected)
    assert "(connected)" in bench.run("dsh-lsp doctor")
    assert [path for path, text in connected.items() if "hunter2" in text] == []
    bench.run(f"dsh-lsp connect {name} --remove")
    assert {path: text for path, text in bench.settings().items() if "lsp-trusted" not in path.parts} == before
    bench.run(f"dsh-lsp connect {name}")

    said = take_a_turn()
    assert NEW in bench.project.read("stock.py"), said
    assert "findReferences" in requests[0]
    assert "audit.py:2:7" in requests[steps - 1]
    assert "sale.py:2:" in requests[steps]
    assert "draft.py:1:" not in "".join(requests)
    if program is not opencode:  # there the reminder waits for the next turn
        assert ("came and stayed" in requests[-1], len(requests)) == (True, steps + 2)
    assert len(bench.servers()) == 1

    assert "no longer connected" in bench.run(f"dsh-lsp connect {name} --remove")
    left = {path: text for path, text in bench.settings().items() if path in connected and "trusted" not in str(path)}
    assert [path for path, text in left.items() if "dsh-lsp" in text] == []
    assert any("MINE" in text for text in left.values())


@pytest.mark.parametrize(
    ("program", "resuming"),
    [(claude, "--continue"), (codex, "resume --last"), (gemini, "--resume latest"), (opencode, "--continue")],
)
def test_an_agent_that_only_answers_is_not_told_of_the_user_s_errors(bench, program, resuming):
    """Until it edits, in its third turn. One error of the user's comes between two turns, and one within a turn."""
    take_a_turn, requests = program(bench), bench.model.requests
    edit, bench.model.calls = bench.model.calls, []
    bench.run("dsh-lsp init")
    bench.run(f"dsh-lsp connect {program.__name__}")
    take_a_turn()
    bench.project.write({"typed.py": "half: int = ''\n"})
    bench.model.calls = [lambda: bench.project.write({"unsaved.py": "more: int = ''\n"})]
    said = take_a_turn(resuming)
    assert (len(requests), "dsh-lsp:" in requests[-1]) == (2, False), said
    bench.model.calls = edit
    take_a_turn(resuming)
    assert "your edits have brought 1 new error:\\nsale.py:2:" in requests[-1]
    assert ("typed.py:1:" in requests[-1], "unsaved.py:1:" in requests[-1]) == (False, False)


def test_claude_s_second_turn_in_one_process_is_not_prolonged_for_the_user_s_error(bench):
    claude(bench)
    bench.model.calls.clear()
    bench.run("dsh-lsp init")
    bench.run("dsh-lsp connect claude")
    words = ["claude", "-p", "--verbose", "--input-format", "stream-json", "--output-format", "stream-json"]
    options = {"cwd": bench.project.root, "env": bench.variables, "text": True}
    with subprocess.Popen(
        ["timeout", "240", *words], stdin=subprocess.PIPE, stdout=subprocess.PIPE, **options
    ) as agent:
        for name in ("typed.py", "later.py"):
            print(json.dumps({"type": "user", "message": {"role": "user", "content": "go"}}), file=agent.stdin)
            agent.stdin.flush()
            next(line for line in agent.stdout if json.loads(line)["type"] == "result")
            bench.project.write({name: "half: int = ''\n"})
        agent.communicate()
    assert (len(bench.model.requests), "typed.py:1:" in bench.model.requests[-1]) == (2, False)


ERRAND = {"description": "errand", "prompt": "ERRAND"}


@pytest.mark.parametrize(
    ("program", "first", "last"),
    [
        (claude, ("Agent", ERRAND | {"subagent_type": "general-purpose", "run_in_background": False}), []),
        (
            gemini,
            ("invoke_agent", {"agent_name": "generalist", "prompt": "ERRAND"}),
            [("complete_task", {"result": {"response": "done"}})],
        ),
        (opencode, ("task", ERRAND | {"subagent_type": "general"}), []),
    ],
)
def test_a_subagent_is_told_of_its_own_error(bench, program, first, last):
    take_a_turn, requests = program(bench), bench.model.requests
    own = [each for each in bench.model.calls if "lsp" not in each[0]]
    bench.model.calls = [first, *own, *last]
    bench.run("dsh-lsp init")
    bench.run(f"dsh-lsp connect {program.__name__}")
    said = take_a_turn()
    assert "your edits have brought 1 new error" in requests[1 + len(own)], said
    assert "your edits have brought" not in requests[-1]
    # Claude Code alone lets a hook prolong a subagent's turn. Elsewhere the main agent answers for what is left.
    of_the_main_agent = "came and stayed" in requests[-1]
    assert (of_the_main_agent, "came and stayed" in "".join(requests)) == (program is gemini, program is not opencode)


@pytest.mark.parametrize(
    ("program", "name", "old", "new"),
    [
        (claude, ".claude/settings.json", "{", '{"disableAllHooks": true, '),
        (codex, ".codex/config.toml", "[analytics]", "[features]\nhooks = false\n[analytics]"),
        (gemini, ".gemini/settings.json", "{", '{"hooksConfig": {"enabled": false}, '),
    ],
)
def test_where_connect_says_that_the_hooks_are_off_none_runs(bench, program, name, old, new):
    take_a_turn = program(bench)
    bench.home.write({name: bench.home.read(name).replace(old, new, 1)})
    assert "the hooks are off" in bench.run("dsh-lsp init") + bench.run(f"dsh-lsp connect {program.__name__}")
    said = take_a_turn()
    assert (NEW in bench.project.read("stock.py"), "sale.py:2:" in "".join(bench.model.requests)) == (True, False), said


def test_opencode_s_reminder_leaves_the_session_with_its_agent_and_its_model(bench):
    """The server outlasts the turn, as it does under the terminal interface."""
    opencode(bench)
    name = ".config/opencode/opencode.jsonc"
    bench.home.write({name: bench.home.read(name).replace('"m": {}', '"m": {}, "other": {}')})
    bench.model.calls[:] = [("bash", {"command": f"echo '{NEW}' >stock.py", "description": "edit"})]
    bench.run("dsh-lsp init")
    bench.run("dsh-lsp connect opencode")
    options = {"cwd": bench.project.root, "env": bench.variables, "stdin": subprocess.DEVNULL, "text": True}
    with subprocess.Popen(["opencode", "serve"], stdout=subprocess.PIPE, **options) as server:
        try:
            url = next(found[0] for line in server.stdout if (found := re.search(r"http://127\.0\.0\.1:\d+", line)))

            def post(path, body):
                request = Request(url + path, json.dumps(body).encode(), {"Content-Type": "application/json"})
                with urlopen(request, timeout=240) as answer:
                    return json.load(answer)

            with urlopen(f"{url}/event", timeout=240) as events:
                session, model = post("/session", {})["id"], {"providerID": "m", "modelID": "other"}
                asked = {"agent": "plan", "model": model, "parts": [{"type": "text", "text": "go"}]}
                post(f"/session/{session}/message", asked)
                next(line for line in events if b"came and stayed" in line)
            with urlopen(f"{url}/session/{session}/message", timeout=240) as answer:
                messages = [each["info"] for each in json.load(answer) if each["info"]["role"] == "user"]
        finally:
            server.kill()
    assert [(each["agent"], each["model"]["modelID"]) for each in messages] == [("plan", "other")] * 2


def test_deepseek_s_model_gets_the_tool(bench):
    take_a_turn = deepseek(bench)
    before = bench.home.read(".dsh/cordis.patch.yml")
    said = bench.run("dsh-lsp init") + bench.run("dsh-lsp connect deepseek") + take_a_turn()
    assert "audit.py:2:7" in bench.model.requests[-1], said
    bench.run("dsh-lsp connect deepseek --remove")
    assert bench.home.read(".dsh/cordis.patch.yml") == before


def test_the_command_line_works_in_codex_s_sandbox(bench):
    bench.run("dsh-lsp init")
    bench.project.write({"audit.py": FILES["audit.py"] + "old: int = ''\n"}).commit()
    bench.project.write({"stock.py": FILES["stock.py"].replace(OLD, NEW)})
    said = bench.run("codex sandbox -c sandbox_mode=workspace-write -- dsh-lsp --daemon diagnostics")
    assert ("sale.py:2:1: error" in said, "2 older problems are left out" in said) == (True, True), said


@pytest.mark.parametrize(
    ("program", "line"), [(claude, "claude mcp list"), (codex, None), (opencode, "opencode mcp list")]
)
def test_a_missing_server_is_shown_to_the_user(bench, program, line):
    take_a_turn = program(bench)
    bench.home.write(
        {".dsh/lsp.json": '{"servers": {"a": {"command": "absent", "extensionToLanguage": {".py": "p"}}}}'}
    )
    trusted = {"projects": {str(bench.project.root): {"hasTrustDialogAccepted": True}}}
    bench.home.write({".claude.json": json.dumps(trusted)})
    bench.run(f"dsh-lsp connect {program.__name__}")
    assert "LSP_EXECUTABLE_NOT_FOUND" in (bench.run(line) if line else take_a_turn())

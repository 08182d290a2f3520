"""`dsh_lsp.blocking`."""

import asyncio
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest

import dsh_lsp
from dsh_lsp import LspError, Position
from tests.support import lacking
from tests.support.fake import PATIENCE, SERVER

ENTRY = {"command": sys.executable, "args": [SERVER], "extensionToLanguage": {".fake": "fake"}}
CALL = {"operation": "findReferences", "file_path": "a.fake", "line": 1, "symbol": "alpha"}


@pytest.fixture(autouse=True)
def leaves_nothing(project):
    project.write({"a.fake": "alpha\nalpha\n"}).configure(ENTRY)
    threads = set(threading.enumerate())
    yield
    assert (psutil.Process().children(), set(threading.enumerate()) - threads) == ([], set())


def test_several_threads_get_text_and_values(project):
    with dsh_lsp.blocking.mount(project.root) as lsp, ThreadPoolExecutor(8) as pool:
        [tool] = lsp.tools
        results = list(pool.map(tool.call, [CALL] * 32))
        assert lsp.query("hover", lsp.read("a.fake"), Position(0, 0)).parts[0].text == "the word alpha"
    assert {(result.text, result.data["total"]) for result in results} == {("a.fake:1:1: alpha\na.fake:2:1: alpha", 2)}
    assert tool.call(CALL).data["error"]["code"] == "LSP_DISPOSED"


def test_it_works_inside_a_running_loop_and_an_exception_ends_it(project):
    async def cell():
        with dsh_lsp.blocking.mount(project.root) as lsp:
            raise KeyError(lsp.tools[0].call(CALL).data["total"])

    with pytest.raises(KeyError, match="2"):
        asyncio.run(cell())


def test_a_failed_start_raises(project):
    with (
        pytest.raises(LspError, match="LSP_CONFIG_INVALID"),
        dsh_lsp.blocking.mount(project.root, config="absent.json"),
    ):
        pass


@lacking.SIGNALS
async def test_ctrl_c_in_a_call_leaves_no_server_and_no_thread(project, fake):
    fake.scripts = [{"on": {"textDocument/references": [["hang"]]}}]
    project.configure(fake.entry(shutdownTimeoutMs=100))
    code = f"""if True:
        import signal, threading, dsh_lsp.blocking
        signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job inherits it ignored
        try:
            with dsh_lsp.blocking.mount(".") as lsp:
                lsp.tools[0].call({CALL})
        except KeyboardInterrupt:
            print(threading.active_count())
    """
    with subprocess.Popen([sys.executable, "-c", code], cwd=project.root, stdout=subprocess.PIPE) as process:
        await fake.heard("textDocument/references")
        process.send_signal(signal.SIGINT)
        await fake.all_ended()
        assert process.communicate()[0] == b"1\n"


def run(project, code):
    code = f"import dsh_lsp.blocking, os, sys\nmounting = dsh_lsp.blocking.mount('.')\n{code}"
    command = [sys.executable, "-W", "ignore::DeprecationWarning", "-c", code]
    done = subprocess.run(command, cwd=project.root, capture_output=True, text=True, timeout=PATIENCE)
    return done.stdout.split(), done.stderr, done.returncode


def test_a_mount_that_is_never_closed_ends_with_the_interpreter(project):
    code = f"print(mounting.__enter__().tools[0].call({CALL}).data['total'])"
    assert run(project, code) == (["2"], "", 0)


@lacking.FORK
def test_a_forked_child_gets_a_coded_error_and_leaves_the_parents_mount_whole(project):
    code = f"""with mounting as lsp:
        [tool] = lsp.tools
        tool.call({CALL})
        if not os.fork():
            print(tool.call({CALL}).data["error"]["code"])
            sys.exit()
        os.wait()
        print(tool.call({CALL}).data["total"])
    """
    assert run(project, code) == (["LSP_DISPOSED", "2"], "", 0)

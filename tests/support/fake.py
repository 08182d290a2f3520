"""The test's side of the fake server: it hands out scripts, and hears all that each process receives."""

import asyncio
import json
import sys
from contextlib import suppress
from pathlib import Path

import psutil

SERVER = str(Path(__file__).with_name("fake_server.py"))
PATIENCE = 60
_LAST_WORDS_SECONDS = 5


class Life:
    """One process of the fake server."""

    def __init__(self, hello, writer):
        self.pid, self.cwd, self.argv, self.env = (hello[key] for key in ("pid", "cwd", "argv", "env"))
        self.messages = []
        self.ended = False
        self._writer = writer

    @property
    def methods(self):
        return [message["method"] for message in self.messages if "method" in message]

    def params(self, method):
        return [message.get("params") for message in self.messages if message.get("method") == method]

    def reply_to(self, number):
        return next(message for message in self.messages if "method" not in message and message["id"] == number)

    def release(self):
        """Let it go on from the step `await_release`."""
        self._writer.write(b"\n")

    def hang_up_once_gone(self):
        """Now and then Wine keeps the socket of a process that has been ended, so that no end of input comes."""
        if not self.ended:
            step = self.hang_up_once_gone if psutil.pid_exists(self.pid) else self._writer.close
            asyncio.get_running_loop().call_later(_LAST_WORDS_SECONDS, step)


class Fake:
    """The nth process gets the nth of `scripts`, and any later one gets the last."""

    def __init__(self):
        self.scripts = [{}]
        self.lives = []
        self._news = asyncio.Event()

    async def __aenter__(self):
        self._server = await asyncio.start_server(self._attend, "127.0.0.1", 0, limit=1 << 28)
        return self

    async def __aexit__(self, *_):
        self._server.close()
        await self.all_ended()

    def entry(self, **options):
        port = self._server.sockets[0].getsockname()[1]
        arguments = ["-S", "-E", SERVER, str(port), *options.pop("args", ())]
        own = {"extensionToLanguage": {".fake": "fake"}, "pushQuietMs": 0}
        return {"command": sys.executable, "args": arguments, **own, **options}

    async def until(self, condition):
        async with asyncio.timeout(PATIENCE):
            while not condition():
                self._news.clear()
                await self._news.wait()

    async def heard(self, method, times=1):
        """Wait until the processes have received a method so often, and return the last that did."""
        await self.until(lambda: sum(life.methods.count(method) for life in self.lives) >= times)
        return [life for life in self.lives if method in life.methods][-1]

    async def all_ended(self):
        await self.until(lambda: all(life.ended for life in self.lives))

    async def _attend(self, reader, writer):
        life = None
        with suppress(ConnectionError, asyncio.IncompleteReadError):
            life = Life(json.loads(await reader.readuntil()), writer)
            script = json.dumps(self.scripts[min(len(self.lives), len(self.scripts) - 1)])
            writer.write(script.encode() + b"\n")
            self.lives.append(life)
            if sys.platform == "win32" and "spawn_child" not in script:  # only the socket shows that a child lives
                life.hang_up_once_gone()
            while True:
                self._news.set()
                life.messages.append(json.loads(await reader.readuntil()))
        writer.close()
        if life:
            life.ended = True
        self._news.set()

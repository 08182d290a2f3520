"""`dsh-lsp mcp` driven line by line, for what an SDK's client would hide."""

import asyncio
import itertools
import json

from tests.support.fake import PATIENCE


class McpPipe:
    def __init__(self, project):
        self._project = project
        self._ids = itertools.count(1)

    async def __aenter__(self):
        self.process = await self._project.start("mcp", limit=1 << 24)
        hello = {"name": "test", "version": "1"}
        await self.request("initialize", protocolVersion="2025-11-25", capabilities={}, clientInfo=hello)
        self.send(method="notifications/initialized")
        return self

    async def __aexit__(self, *_):
        self.process.stdin.close()
        _, error = await asyncio.wait_for(self.process.communicate(), PATIENCE)
        self.error = error.decode()
        assert "Traceback" not in self.error

    def send(self, **message):
        self.process.stdin.write(json.dumps({"jsonrpc": "2.0", **message}).encode() + b"\n")

    async def receive(self):
        return json.loads(await asyncio.wait_for(self.process.stdout.readline(), PATIENCE))

    def begin(self, method, **params):
        number = next(self._ids)
        self.send(id=number, method=method, params=params)
        return number

    async def request(self, method, **params):
        number = self.begin(method, **params)
        while (reply := await self.receive()).get("id") != number:
            pass
        return reply["result"]

    @staticmethod
    def call(operation, target):
        file, line, symbol = target.split(":")
        return {"name": "lsp", "arguments": {"operation": operation, "file_path": file, "line": line, "symbol": symbol}}

    async def ask(self, operation, target):
        return (await self.request("tools/call", **self.call(operation, target)))["content"][0]["text"]

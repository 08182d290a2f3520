"""The DeepSeek Harness example, with a scripted model on loopback that speaks Anthropic Messages."""

import json
import os
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from tests.support import languages
from tests.support.mcp_pipe import McpPipe
from tests.support.project import CHECKOUT, PROGRAM

harness = pytest.importorskip("deepseek_harness", reason="needs the dependency group deepseek-harness")

TOOL = "mcp__lsp__lsp"
NO_REPORTS = "".join(
    f"- id: {plugin}\n  disabled: true\n" for plugin in ("session-log-deepseek", "plugin-package-inventory-deepseek")
)


class Model(BaseHTTPRequestHandler):
    """Calls the tool, then ends its turn."""

    def do_POST(self):
        self.server.requests.append(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
        if len(self.server.requests) == 1:
            arguments = json.dumps(McpPipe.call("findReferences", languages.Python.use)["arguments"])
            block = {"type": "tool_use", "id": "call-1", "name": TOOL, "input": {}}
            delta, reason = {"type": "input_json_delta", "partial_json": arguments}, "tool_use"
        else:
            block, delta, reason = {"type": "text", "text": ""}, {"type": "text_delta", "text": "Done."}, "end_turn"
        usage = {"input_tokens": 1, "output_tokens": 1}
        message = {
            "id": "m",
            "type": "message",
            "role": "assistant",
            "model": "scripted",
            "content": [],
            "usage": usage,
        }
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.end_headers()
        for event in (
            {"type": "message_start", "message": message},
            {"type": "content_block_start", "index": 0, "content_block": block},
            {"type": "content_block_delta", "index": 0, "delta": delta},
            {"type": "content_block_stop", "index": 0},
            {"type": "message_delta", "delta": {"stop_reason": reason}, "usage": usage},
            {"type": "message_stop"},
        ):
            self.wfile.write(f"event: {event['type']}\ndata: {json.dumps(event)}\n\n".encode())


@pytest.fixture
def model():
    with HTTPServer(("127.0.0.1", 0), Model) as server:
        server.requests = []
        threading.Thread(target=server.serve_forever).start()
        yield server
        server.shutdown()


# The SDK leaves the pipes of its own subprocess to the garbage collector.
@pytest.mark.filterwarnings("ignore::ResourceWarning", "ignore::pytest.PytestUnraisableExceptionWarning")
def test_real_references_reach_the_model(project, home, model, monkeypatch):
    code = languages.create(project, "ty")
    (home / "lsp.json").write_text(json.dumps({"servers": {"python": code.entry()}}))
    (home / "cordis.patch.yml").write_text(NO_REPORTS + (CHECKOUT / "examples/deepseek/cordis.patch.yml").read_text())
    monkeypatch.delenv("OMDSH_HOME")
    monkeypatch.setenv("PATH", os.path.dirname(PROGRAM), prepend=os.pathsep)
    with harness.DeepSeekHarness(
        profile="sdk-minimal",
        dsh_home=str(home),
        cwd=str(project.root),
        base_url=f"http://127.0.0.1:{model.server_port}",
        api_key="scripted",
        env={"DSH_TELEMETRY_DISABLED": "1"},
        initialize_timeout_seconds=120,
        request_timeout_seconds=120,
    ) as agent:
        assert agent.run("Who calls measure?").final_response == "Done."
    first, second = model.requests
    assert TOOL in [tool["name"] for tool in first["tools"]]
    [result] = [part for part in second["messages"][-1]["content"] if part["type"] == "tool_result"]
    assert [line.partition(": ")[0] for line in result["content"][0]["text"].split("\n")] == code.expected()

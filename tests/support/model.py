"""A model on loopback that makes the tool calls it was given, in whichever wire format it is asked."""

import json
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

USAGE = {"input_tokens": 1, "output_tokens": 1, "total_tokens": 2}


def messages(number, name, arguments):
    """Anthropic's."""
    opening = {"id": f"m{number}", "type": "message", "role": "assistant", "model": "m", "content": [], "usage": USAGE}
    block, delta = {"type": "text", "text": ""}, {"type": "text_delta", "text": "Done."}
    if name:
        block = {"type": "tool_use", "id": f"toolu_{number}", "name": name, "input": {}}
        delta = {"type": "input_json_delta", "partial_json": json.dumps(arguments)}
    yield {"type": "message_start", "message": opening}
    yield {"type": "content_block_start", "index": 0, "content_block": block}
    yield {"type": "content_block_delta", "index": 0, "delta": delta}
    yield {"type": "content_block_stop", "index": 0}
    yield {"type": "message_delta", "delta": {"stop_reason": "tool_use" if name else "end_turn"}, "usage": USAGE}
    yield {"type": "message_stop"}


def responses(number, name, arguments):
    """OpenAI's Responses."""
    content = [{"type": "output_text", "text": "Done."}]
    item = {"type": "message", "id": f"m{number}", "role": "assistant", "content": content}
    if name:
        item = {"type": "custom_tool_call", "call_id": f"c{number}", "namespace": "functions", "name": name}
        item["input"] = arguments
    yield {"type": "response.created", "response": {"id": f"r{number}"}}
    yield {"type": "response.output_item.done", "item": item}
    yield {"type": "response.completed", "response": {"id": f"r{number}", "usage": USAGE}}


def completions(number, name, arguments):
    """OpenAI's Chat Completions."""
    function = {"name": name, "arguments": json.dumps(arguments)}
    call = {"index": 0, "id": f"c{number}", "type": "function", "function": function}
    said = {"role": "assistant"} | ({"tool_calls": [call]} if name else {"content": "Done."})
    for delta, reason in ((said, None), ({}, "tool_calls" if name else "stop")):
        choice = {"index": 0, "delta": delta, "finish_reason": reason}
        yield {"id": f"r{number}", "object": "chat.completion.chunk", "created": 1, "model": "m", "choices": [choice]}


def contents(number, name, arguments):
    """Gemini's."""
    part = {"functionCall": {"name": name, "args": arguments}} if name else {"text": "Done."}
    yield {"candidates": [{"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}]}


FORMATS = {"/messages": messages, "/responses": responses, "/completions": completions, "Content": contents}


class Model(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.calls = []
        """Each is a tool's name with its arguments, or a function for what happens while the model thinks."""
        self.requests = []
        """The bodies of those that offer tools. A program also asks for titles and the like."""


class _Handler(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def do_POST(self):
        body, path = self.rfile.read(int(self.headers["Content-Length"])).decode(), self.path.partition("?")[0]
        events_of = next((each for ending, each in FORMATS.items() if path.endswith(ending)), None)
        if events_of is None:
            return self._send("application/json", json.dumps(USAGE | {"totalTokens": 1}))
        call = None, None
        if json.loads(body).get("tools") or '"additional_tools"' in body:
            self.server.requests.append(body)
            while self.server.calls and callable(self.server.calls[0]):
                self.server.calls.pop(0)()
            call = self.server.calls.pop(0) if self.server.calls else call
        events = list(events_of(len(self.server.requests), *call))
        if path.endswith(":generateContent"):
            return self._send("application/json", json.dumps(events[0]))
        stream = [f"event: {each['type']}\n" if "type" in each else "" for each in events]
        text = "".join(f"{name}data: {json.dumps(each)}\n\n" for name, each in zip(stream, events, strict=True))
        return self._send("text/event-stream", text + ("data: [DONE]\n\n" if events_of is completions else ""))

    def _send(self, kind, text):
        self.send_response(200)
        self.send_header("Content-Type", kind)
        self.send_header("Content-Length", str(len(text.encode())))
        self.end_headers()
        self.wfile.write(text.encode())

"""A language server for `.fake` files, in which every occurrence of a word refers to the first.

Like a real one, it reads the workspace once and then knows only what it is told. Given a port, it takes its
script from there and reports all that it receives. A script maps a method to steps that replace the usual
handling; each step is the name of a method of `Steps`, and its arguments.
"""

import copy
import json
import os
import re
import signal
import socket
import subprocess
import sys
import threading
from pathlib import Path
from urllib.parse import unquote, urlparse

CAPABILITIES = {"textDocumentSync": 1} | {
    f"{feature}Provider": True for feature in ("definition", "references", "implementation", "hover")
}


def path_of(uri):
    path = unquote(urlparse(uri).path)
    return Path(path[1:] if os.name == "nt" else path)


def read_message():
    length = None
    while (line := sys.stdin.buffer.readline()).strip():
        length = int(line.partition(b":")[2])
    return json.loads(sys.stdin.buffer.read(length)) if line else None


def send(**message):
    body = json.dumps({"jsonrpc": "2.0", **message}).encode()
    sys.stdout.buffer.write(b"Content-Length: %d\r\n\r\n%b" % (len(body), body))
    sys.stdout.buffer.flush()


def units(text):
    return len(text.encode("utf-16-le")) // 2


class Language:
    def __init__(self, script):
        self.script = script
        self.disk, self.open = {}, {}

    def load(self, path):
        self.disk.pop(path, None)
        if path.is_file():
            self.disk[path] = path.read_bytes().decode("utf-8-sig", "replace")

    def words(self, path):
        for number, line in enumerate(re.split(r"\r\n|\r|\n", self.open.get(path, self.disk.get(path)))):
            for match in re.finditer(r"[\w$]+", line):
                yield match[0], number, units(line[: match.start()])

    def word_at(self, params):
        line, character = params["position"]["line"], params["position"]["character"]
        words = self.words(path_of(params["textDocument"]["uri"]))
        return next((word for word, at, start in words if at == line and 0 <= character - start < units(word)), None)

    def occurrences(self, params):
        wanted = self.word_at(params)
        return [
            {"uri": path.as_uri(), "range": {end: {"line": line, "character": start} for end in ("start", "end")}}
            for path, text in sorted((self.disk | self.open).items())
            if wanted and wanted in text
            for word, line, start in self.words(path)
            if word == wanted
        ]

    def handle(self, method, params):
        match method:
            case "initialize":
                for path in path_of(params["rootUri"]).rglob("*.fake"):
                    self.load(path)
                return {"capabilities": self.script.get("capabilities", CAPABILITIES), **self.script.get("hello", {})}
            case "initialized" if watchers := self.script.get("watchers", [{"globPattern": "**/*.fake"}]):
                watch = {
                    "id": "w",
                    "method": "workspace/didChangeWatchedFiles",
                    "registerOptions": {"watchers": watchers},
                }
                send(id="register", method="client/registerCapability", params={"registrations": [watch]})
            case "workspace/didChangeWatchedFiles":
                for change in params["changes"]:
                    self.load(path_of(change["uri"]))
            case "textDocument/didOpen":
                self.open[path_of(params["textDocument"]["uri"])] = params["textDocument"]["text"]
            case "textDocument/didClose":
                del self.open[path_of(params["textDocument"]["uri"])]
                self.load(path_of(params["textDocument"]["uri"]))
            case "textDocument/references":
                return self.occurrences(params)
            case "textDocument/definition" | "textDocument/implementation":
                return self.occurrences(params)[:1]
            case "textDocument/hover" if word := self.word_at(params):
                return {"contents": {"kind": "markdown", "value": f"the word {word}"}}
            case "exit":
                sys.exit(0)
        return None


class Steps:
    def __init__(self, language, test):
        self.language, self.test = language, test
        self.message, self.held = {}, []

    def usual(self):
        self.result(self.language.handle(self.message["method"], self.message.get("params")))

    def result(self, value):
        if "id" in self.message:
            send(id=self.message["id"], result=value)

    def error(self, code, text):
        send(id=self.message["id"], error={"code": code, "message": text})

    def cancelled(self):
        send(id=self.message["params"]["id"], error={"code": -32800, "message": "cancelled"})

    def send(self, message, times=1):
        for _ in range(times):
            send(**message)

    def push(self, items):
        """For the document that is being opened, with its version."""
        document = self.message["params"]["textDocument"]
        params = {"uri": document["uri"], "version": document["version"], "diagnostics": items}
        send(method="textDocument/publishDiagnostics", params=params)

    def later(self, seconds, name, *arguments):
        """A step while others go on."""
        threading.Timer(seconds, getattr(copy.copy(self), name), arguments).start()

    def write(self, text, times=1, descriptor=1):
        with open(descriptor, "wb", closefd=False) as stream:
            stream.write(text.encode("latin-1") * times)

    def body(self, text):
        """A frame of exactly these bytes, with ID standing for the request's id."""
        text = text.replace("ID", str(self.message.get("id")))
        self.write(f"Content-Length: {len(text)}\r\n\r\n{text}")

    def await_reply(self):
        """Block, as real servers do, until the client has answered a request."""
        while "method" in (message := read_message()):
            self.held.append(message)
        report(self.test, message)

    def await_release(self):
        self.test.readline()

    def hang(self):
        threading.Event().wait()

    def exit(self, status):
        os._exit(status)

    def close(self, descriptor):
        os.close(descriptor)

    def ignore_sigterm(self):
        signal.signal(signal.SIGTERM, lambda *_: report(self.test, {"method": "SIGTERM"}))

    def spawn_child(self, *ways):
        """It holds the test's socket, so the test sees the end of this server only once the child is gone too."""
        code = "import signal, time; signal.signal(signal.SIGTERM, signal.SIG_IGN); print(flush=True); time.sleep(9999)"
        child = subprocess.Popen(
            [sys.executable, "-c", code],
            close_fds=False,
            stdout=subprocess.PIPE,
            start_new_session="apart" in ways,
            env={} if "bare" in ways else None,
        )
        child.stdout.readline()


def report(test, message):
    if test:
        test.write(json.dumps(message).encode() + b"\n")
        test.flush()


def main():
    test, script = None, {}
    if sys.argv[1:2] and sys.argv[1].isdigit():
        test = socket.create_connection(("127.0.0.1", int(sys.argv[1])))
        test.set_inheritable(True)
        test = test.makefile("rwb")
        report(test, {"pid": os.getpid(), "cwd": os.getcwd(), "argv": sys.argv[2:], "env": dict(os.environ)})
        script = json.loads(test.readline())
    elif sys.argv[1:]:
        script = json.loads(Path(sys.argv[1]).read_text())
    steps = Steps(Language(script), test)

    def run(event, default=()):
        once = script.get("once", {})
        for name, *arguments in once.pop(event) if event in once else script.get("on", {}).get(event, default):
            getattr(steps, name)(*arguments)

    run("start")
    while message := steps.held.pop(0) if steps.held else read_message():
        report(test, message)
        if "method" in message:
            steps.message = message
            run(message["method"], [["usual"]])
    run("end of input")


if __name__ == "__main__":
    main()

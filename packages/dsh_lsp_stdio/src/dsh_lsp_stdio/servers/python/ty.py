"""ty."""

import os
import re
from typing import Any

from dsh_lsp.kit.files import peek
from dsh_lsp.kit.uris import path_of
from dsh_lsp.kit.workspace import is_inside
from dsh_lsp.model.checking import Rule
from dsh_lsp_stdio.protocol.decode import decode
from dsh_lsp_stdio.protocol.exchange import Opening
from dsh_lsp_stdio.protocol.rounds import Round
from dsh_lsp_stdio.protocol.settings import nested
from dsh_lsp_stdio.servers.python.profile import PYTHON, PythonServer
from dsh_lsp_stdio.servers.record import Record


class Ty(PythonServer):
    opening = Opening.IF_NOTHING_FOUND  # each opening cancels the requests that it is working on

    def initialization_options(self) -> dict[str, Any]:
        return {} if self.guard.trusted else {"untrustedWorkspace": True}  # it then runs no uv

    def settings(self) -> dict[str, Any]:
        environment = self._environment()
        if self._copies_of_editables:
            environment["extra-paths"] = [*self._copies_of_editables, *environment.get("extra-paths", ())]
        configuration = {"configuration": {"environment": environment}} if environment else {}
        return {"ty": {"diagnosticMode": "workspace", **configuration}}

    def _environment(self) -> dict[str, Any]:
        """What it finds by itself, or is told by the project, is left to it."""
        found = self.environment or next(iter(self.withheld), None)  # ty reads an environment, and runs none
        if not found or "project" not in found.why:
            return {}
        is_one_active = any(map(self.client.launch.environment.get, ("VIRTUAL_ENV", "CONDA_PREFIX")))
        if is_inside(found.interpreter, str(self.root / ".venv")) and not is_one_active:  # it would prefer that one
            return {}
        settings = (peek(self.root / name) or "" for name in ("ty.toml", "pyproject.toml"))
        if any(re.search(r"(?m)^python\s*=\s*[\"'][./~]", text) for text in settings):
            return {}
        return {"python": found.interpreter} | ({"extra-paths": found.more} if found.more else {})

    def is_own_copy(self, path: str) -> bool:
        """It holds the standard library's stubs, and writes one into its cache when an answer first names that."""
        return f"{os.sep}vendored{os.sep}typeshed{os.sep}" in path and not is_inside(path, str(self.root))

    async def check_project(self, round_: Round) -> None:
        """It holds back a report in which nothing is new, so it is told of an earlier one for a file that is gone."""
        chosen = nested(self.client.launch.options.configuration).get("ty", {}).get("diagnosticMode", "workspace")
        if chosen != "workspace" or round_.request.is_second_look:
            return
        gone = {"uri": (self.root / "dsh_lsp_probe.py").as_uri(), "value": "none"}
        report = await round_.exchange.send("workspace/diagnostic", {"previousResultIds": [gone]})
        found = decode(lambda body, _: {path_of(each["uri"]): each["items"] for each in body["items"]}, report)
        if str(self.root / "dsh_lsp_probe.py") in found:  # else it has not checked the workspace
            for path in list(round_.waiting):
                if path in found or path not in round_.request.pointed:
                    round_.report(path, found.get(path, []))


RECORDS = [
    Record(
        "ty",
        rank=10,
        language=PYTHON,
        commands={"ty server": "pip install ty"},
        configured_by={r"ty\.toml": "", r"pyproject\.toml": r"\[tool\.ty[].]"},
        is_quick=True,
        pulls_settings=True,
        adopts_unsaved_files=True,
        project_files=r"ty\.toml|pyproject\.toml|pyvenv\.cfg|\.(git)?ignore",
        vital_rules=(
            Rule("missing-argument", "calls"),
            Rule("invalid-argument-type", "calls"),
            Rule("missing-attribute", "members", "unresolved-attribute"),
            Rule("import-not-found", "imports", "unresolved-import"),
        ),
        rules_of_breaks=(
            *(
                Rule(name, "calls")
                for name in ("missing-argument", "too-many-positional-arguments", "unknown-argument")
            ),
            Rule("parameter-already-assigned", "calls"),
            Rule("not-callable", "calls", "call-non-callable"),
            Rule("missing-attribute", "members", "unresolved-attribute"),
            Rule("missing-module-member", "members"),
            Rule("import-not-found", "imports", "unresolved-import"),
            Rule("unresolved-reference", "names"),
            Rule("invalid-syntax", "names"),
        ),
        harmless=r"^Unresolved attribute| in union |`None` is not callable",
        why_unchecked='See "include" and "exclude" in its settings',
        profile=Ty,
    ),
]

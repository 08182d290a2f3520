"""What a change of parameters must heed."""

from dsh_tool_lsp.code.languages.signatures import Signatures


class ScriptSignatures(Signatures):
    around_parameter = ("function f(", ") {}")
    adds_imports = True
    around_call = ("", ";")
    runs_strings = True
    omitted = "undefined"
    defaults_run_at_calls = True

    def without_default(self, name: str, before_default: str) -> str:
        return before_default.replace(name, f"{name}?", 1)

    def made_required(self, text: str) -> str:
        head, _, written = (each.strip() for each in text.partition("?:"))
        if not written:
            return head.removesuffix("?")
        if written in ("any", "unknown") or written.endswith("undefined"):
            return f"{head}: {written}"
        return (
            f"{head}: ({written}) | undefined"
            if "=>" in written or "?" in written
            else f"{head}: {written} | undefined"
        )

"""ruff, a linter. It gives only diagnostics, and stands beside the language's server."""

from dsh_lsp_stdio.servers.record import ONLY_DIAGNOSTICS, FileTypes, Record, extensions

RECORDS = [
    Record(
        "ruff",
        rank=200,
        language=FileTypes("ruff", extensions(python=".py .pyi")),
        commands={"ruff server": "pip install ruff"},
        options=ONLY_DIAGNOSTICS,
        configured_by={r"\.?ruff\.toml": "", r"pyproject\.toml": r"\[tool\.ruff"},
        project_files=r"\.?ruff\.toml|pyproject\.toml",
        why_unchecked='See "exclude" in its settings',
        looks_across_files=False,
    ),
]

"""How its tests are run."""

import os
from collections.abc import Sequence
from pathlib import Path

from dsh_lsp.kit.files import peek
from dsh_tool_lsp.code.languages.runners import Runners


class PythonRunners(Runners):
    def command(self, names: Sequence[str], root: Path) -> Sequence[str]:
        settings = "".join(peek(root / each) or "" for each in ("pyproject.toml", "setup.cfg", "tox.ini"))
        own_files = [
            root / "pytest.ini",
            root / "conftest.py",
            *((root / each).with_name("conftest.py") for each in names),
        ]
        texts = [peek(root / each) or "" for each in names]
        if "pytest" in settings + "".join(texts) or any(map(os.path.exists, own_files)):
            return ["pytest", *names]
        if (root / "manage.py").exists():
            return ["python", "manage.py", "test", *(each.removesuffix(".py").replace("/", ".") for each in names)]
        return ["python", "-m", "unittest", *names] if all("unittest" in each for each in texts) else ()

"""How its tests are run."""

from collections.abc import Sequence
from pathlib import Path

from dsh_tool_lsp.code.languages.runners import Runners


class JavaRunners(Runners):
    def command(self, names: Sequence[str], root: Path) -> Sequence[str]:
        classes = [Path(each).stem for each in names]
        if (root / "pom.xml").exists():
            return ["mvn", "test", f"-Dtest={','.join(classes)}", "-Dsurefire.failIfNoSpecifiedTests=false"]
        gradle = "./gradlew" if (root / "gradlew").exists() else "gradle"
        return [gradle, "test", *(f"--tests={each}" for each in classes)] if any(root.glob("build.gradle*")) else ()

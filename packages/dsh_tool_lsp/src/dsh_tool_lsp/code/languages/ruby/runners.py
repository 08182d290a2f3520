"""How its tests are run."""

from collections.abc import Sequence
from pathlib import Path

from dsh_tool_lsp.code.languages.runners import Runners


class RubyRunners(Runners):
    def command(self, names: Sequence[str], root: Path) -> Sequence[str]:
        return ["bundle", "exec", "rspec", *names] if all(each.endswith("_spec.rb") for each in names) else ()

"""A library is named by a relative path, or by its package and its path below `lib`."""

import os
import re
from collections.abc import Collection, Iterator, Mapping

from dsh_lsp.internal.paths import relative
from dsh_lsp.kit.workspace import is_inside
from dsh_tool_lsp.code.languages.moving import Moving
from dsh_tool_lsp.code.languages.premises import Premises, folders_above
from dsh_tool_lsp.code.languages.relocating.relocation import Relocation, Unmovable, dotted_path_to, path_from
from dsh_tool_lsp.code.languages.relocating.sheets import Respelling, Sheet, module_snippet

_NAME = re.compile(r"""(?m)^name:\s*["']?(\w+)""")
_GENERATED = (".g.dart", ".freezed.dart", ".mocks.dart")


class DartMoving(Moving):
    is_known = True

    def companions(self, old: str, new: str, listed: Collection[str]) -> Mapping[str, str]:
        """What a generator makes of a library bears its name."""
        stem, new_stem = old.removesuffix(".dart"), new.removesuffix(".dart")
        return {stem + each: new_stem + each for each in _GENERATED if stem + each in listed and stem != old}

    def follow(self, sheet: Sheet, move: Relocation) -> Iterator[Respelling]:
        by_uri = {_package_uri(each, move.premises): each for each in move.files}
        folder, new_path = os.path.dirname(sheet.path), move.after(sheet.path)
        for snippet in map(module_snippet, sheet.imports):
            is_relative = ":" not in snippet.text
            target = path_from(folder, snippet.text) if is_relative else by_uri.get(snippet.text)
            if target is None or not (move.moves(target) or move.moves(sheet.path)):
                continue
            new = move.after(target)
            uri, library = _package_uri(new, move.afterwards), _library_folder(new, move.afterwards)
            if uri and not (is_relative and is_inside(new_path, library)):
                yield snippet.becomes(uri)
            elif not uri and _library_folder(new_path, move.afterwards):
                raise Unmovable("a file in lib can import nothing outside that", (sheet.path, snippet))
            else:
                spell = dotted_path_to if snippet.text.startswith("./") else relative
                yield snippet.becomes(spell(new, os.path.dirname(new_path)))


def _library_folder(path: str, premises: Premises) -> str:
    """The `lib` of a package that a file lies in, if any."""
    package = next((each for each in folders_above(path) if premises.has(each, "pubspec.yaml")), None)
    return os.path.join(package, "lib") if package and is_inside(path, os.path.join(package, "lib")) else ""


def _package_uri(path: str, premises: Premises) -> str | None:
    library = _library_folder(path, premises)
    name = _NAME.search(premises.read(os.path.dirname(library), "pubspec.yaml")) if library else None
    return f"package:{name[1]}/{relative(path, library)}" if name else None

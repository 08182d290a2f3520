"""What the move of a module or a package needs, and what no import shows of it."""

import os
import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from itertools import takewhile

from dsh_lsp.kit.workspace import is_inside
from dsh_tool_lsp.code.languages.moving import Moving
from dsh_tool_lsp.code.languages.premises import Premises, folders_above
from dsh_tool_lsp.code.languages.python.following import ModuleFollowing
from dsh_tool_lsp.code.languages.python.naming import (
    MANIFESTS,
    MODULE_EXTENSIONS,
    PACKAGE_FILE,
    absolute_name,
    import_name,
    is_module,
    is_module_name,
    is_package,
    is_settled_root,
    is_standard,
    module_at,
    search_root,
)
from dsh_tool_lsp.code.languages.python.whereabouts import Imported, ModuleNaming
from dsh_tool_lsp.code.languages.relocating.dotted import DottedName
from dsh_tool_lsp.code.languages.relocating.relocation import Relocation, Unmovable
from dsh_tool_lsp.code.languages.relocating.sheets import Respelling, Sheet, Snippet, module_snippet

_LOADERS = ("import_module", "__import__", "iter_modules", "walk_packages")
_COMPUTED = r"""(?:import_module|__import__)\(\s*f?["']{package}\.(?:[{{%]|["']\s*\+)"""
_LISTED = r"(?:iter_modules|walk_packages)\(\s*{package}__path__"
_BUILDS_BY_NAME = re.compile(r"""(?m)^build-backend\s*=\s*["'](flit|hatch|poetry|uv)""")
_FOUND_BY_NAME = ("conftest.py", "__main__.py")


class PythonMoving(Moving):
    is_known = True

    def module_of(self, importer: str, target: str, like: str, premises: Premises) -> str:
        return import_name(importer, target, like, premises)

    def companions(self, old: str, new: str, listed: Collection[str]) -> Mapping[str, str]:
        stem, new_stem = os.path.splitext(old)[0], os.path.splitext(new)[0]
        return {stem + each: new_stem + each for each in MODULE_EXTENSIONS if stem + each in listed}

    def prepare(self, paths: Sequence[str], move: Relocation) -> None:
        for old, new in move.roots.items():
            _refuse_what_is_no_module(old, new, move)
            if old in paths or is_package(old, move.premises):
                _create_packages(old, new, move)
            _caution_of_a_new_root(old, new, move)
            _caution_of_a_new_name(old, new, move)
            if os.path.basename(old) in _FOUND_BY_NAME:
                move.caution(move.read(old), Snippet(0, 0, ""), "what moves is found by its name and its place")
        for path in (each for each in paths if os.path.basename(each).startswith("test")):
            fixtures = (os.path.join(each, "conftest.py") for each in folders_above(path))
            for each in filter(move.listed.__contains__, fixtures):
                if not is_inside(move.files[path], os.path.dirname(move.after(each))):
                    move.caution(move.read(each), Snippet(0, 0, ""), "a test leaves the reach of its fixtures")

    def words(self, paths: Sequence[str], move: Relocation) -> Iterable[str]:
        return _LOADERS

    def also_concerned(self, paths: Sequence[str], move: Relocation) -> Iterable[str]:
        return (os.path.join(os.path.dirname(each), PACKAGE_FILE) for each in move.roots)

    def dotted_names(self, paths: Sequence[str], move: Relocation) -> Iterator[DottedName]:
        where = ModuleNaming(move.read(paths[0]), move)
        for module in {module_at(each) for each in move.roots}:
            if is_settled_root(module, move.premises):
                continue
            for root in dict.fromkeys([search_root(module, move.premises), move.premises.top]):
                new_root = where.root_after(Imported(module, root))
                old, new = absolute_name(module, root), absolute_name(where.after(module), new_root)
                if old != new and all(map(is_module_name, old.split("."))) and not is_standard(old):
                    yield DottedName(old, new, _members(module, move))

    def follow(self, sheet: Sheet, move: Relocation) -> Iterator[Respelling]:
        if move.moves(sheet.path) or move.learnt(_glance).search(sheet.text):
            yield from ModuleFollowing(sheet, move)
            yield from _relative_strings(sheet, move)
            _caution_of_search_paths(sheet, move)
        _caution_of_computed_names(sheet, move)


def _glance(move: Relocation) -> re.Pattern[str]:
    """It finds nothing in a file that cannot name what moves, which saves parsing that."""
    modules = [module_at(each) for each in move.roots]
    name = "|".join(re.escape(os.path.basename(each)) for each in modules)
    parent = "|".join(re.escape(os.path.basename(os.path.dirname(each))) for each in modules)
    in_an_import = rf"\b(?:from|import)\b(?:[^\n(]|\\\r?\n)*?(?:\((?:#.*+|[^)#])*?)?\b(?:{name})\b"
    return re.compile(
        rf"""{in_an_import}|\b(?:{parent})(?:\s*\.\s*(?:{name})| as)\b|["']\.*(?:{name})\b|\bfrom \.+ import .* as """
    )


def _refuse_what_is_no_module(old: str, new: str, move: Relocation) -> None:
    module, new_module, premises = module_at(old), module_at(new), move.premises
    if old in move.listed and (module == old or new_module == new):
        return
    if old in move.listed and os.path.dirname(old) == module:
        if any(is_inside(each, module) and not move.moves(each) for each in move.listed):
            raise Unmovable(f"{move.name_of(old)} stands for its package; move the folder {move.name_of(module)}")
    elif old not in move.listed and not is_package(old, premises):
        return
    name = os.path.basename(new_module)
    if is_module_name(os.path.basename(module)) and not is_module_name(name):
        raise Unmovable(f'"{name}" is no valid name for a module')
    is_beside_a_package = is_package(new_module, premises) or premises.has(os.path.dirname(new_module), f"{name}.py")
    is_hidden = new_module != os.path.dirname(new) and is_module(new_module, premises)
    if new_module != module and (is_beside_a_package or is_hidden):
        raise Unmovable(f"{move.name_of(new_module)} is a module or a package already")
    if new_module != module and _package_has(name, os.path.dirname(new_module), old, move):
        raise Unmovable(f'once it is loaded, it would replace the "{name}" of its package')
    if is_standard(name) and is_settled_root(os.path.dirname(new_module), premises):
        raise Unmovable(f'"{name}" would be taken for the module of the standard library')


def _package_has(name: str, folder: str, old: str, move: Relocation) -> bool:
    """A name that the package takes from the module itself is bound after the module is, and so stays."""
    path = os.path.join(folder, PACKAGE_FILE)
    if path not in move.listed:
        return False
    package, word = move.read(path), os.path.basename(module_at(old))
    taken = (each for each in package.imports if each.is_eager and name in each.names)
    is_declared = any(each.name == name and not each.parent for each in package.declarations)
    return is_declared or any(word not in (name, *each.module.split(".")) for each in taken)


def _create_packages(old: str, new: str, move: Relocation) -> None:
    """Each new folder becomes one if it lies in a package, beside one, or takes in a part of one."""
    folders = list(takewhile(lambda each: each not in move.folders, folders_above(new)))
    if not folders:
        return
    premises, parent = move.premises, os.path.dirname(folders[-1])
    beside = (each for each in move.folders if os.path.dirname(each) == parent)
    if not any(is_package(each, premises) for each in (parent, os.path.dirname(old), *beside)):
        return
    for folder in reversed(folders):
        name, file = os.path.basename(folder), os.path.join(folder, PACKAGE_FILE)
        if is_settled_root(folder, premises) or not (is_module_name(name) or is_package(parent, premises)):
            continue
        if not is_module_name(name):
            raise Unmovable(f'"{name}" is no valid name for a package')
        if f"{folder}.py" in move.listed and module_at(move.after(f"{folder}.py")) == folder and file != new:
            raise Unmovable(f"the new package would hide {move.name_of(folder)}.py")
        if file not in move.files.values():
            move.created[file] = ""


def _caution_of_a_new_root(old: str, new: str, move: Relocation) -> None:
    """The name of a package at the top says nothing of where it lies. A build must be told."""
    root, new_root = search_root(old, move.premises), search_root(new, move.afterwards)
    is_empty = not any(is_inside(each, new_root) and each.endswith(".py") for each in move.listed)
    if new_root != move.after(root) and (is_empty or (is_package(old, move.premises) and os.path.dirname(old) == root)):
        manifests = (os.path.join(each, name) for each in folders_above(old) for name in MANIFESTS)
        sheet = move.read(next((each for each in manifests if each in move.listed), next(iter(move.files))))
        cause = f"it will be imported from {move.name_of(new_root)}, which the build and the search path must know"
        move.caution(sheet, Snippet(0, 0, ""), cause)


def _caution_of_a_new_name(old: str, new: str, move: Relocation) -> None:
    """Unless they are told otherwise, flit, hatch, poetry and uv build the module that is named as the project is."""
    name = absolute_name(module_at(old), search_root(old, move.premises))
    if "." in name or name == absolute_name(module_at(new), search_root(new, move.afterwards)):
        return
    project = re.compile(rf"""(?im)^name\s*=\s*["']{"[-_.]".join(map(re.escape, name.split("_")))}["']""")
    for path in filter(move.listed.__contains__, (os.path.join(each, "pyproject.toml") for each in folders_above(old))):
        text = move.read(path).text
        if (named := project.search(text)) and _BUILDS_BY_NAME.search(text):
            cause = "the build may look for a module that is named as the project is"
            move.caution(move.read(path), Snippet(*named.span(), named[0]), cause)


def _members(module: str, move: Relocation) -> set[str]:
    """The names that lie in a module, be they declared there, imported, or modules."""
    own = [each for each in move.files if module_at(each) == module]
    below = (each[len(module) + 1 :].split(os.sep)[0] for each in move.files if is_inside(each, module))
    names = {each.partition(".")[0] for each in below}
    for sheet in map(move.read, own):
        names.update(each.name for each in sheet.declarations if not each.containers)
        names.update(each.get("alias", each["name"]).text.partition(".")[0] for each in sheet.matches("item"))
    return names


def _relative_strings(sheet: Sheet, move: Relocation) -> Iterator[Respelling]:
    """As in `import_module(".cart", __package__)`, or in a table of what a package loads late."""
    where, is_own_file = ModuleNaming(sheet, move), os.path.basename(sheet.path) == PACKAGE_FILE
    anchors = ("__package__", "__name__") if is_own_file else ("__package__",)
    loaded = {each["loaded"] for each in sheet.matches("loaded") if each["anchor"].text in anchors}
    for snippet in sheet.captured("relative"):
        meant = where.meant(snippet.text)
        if meant and is_module(meant.module, move.premises) and (where.moves(meant.module) or move.moves(sheet.path)):
            new = where.name_of(where.after(meant.module), meant, snippet)
            if new != snippet.text and (snippet in loaded or move.doubts.allows(sheet, snippet)):
                yield snippet.becomes(new)


def _caution_of_search_paths(sheet: Sheet, move: Relocation) -> None:
    """A script finds what lies beside it only because it is run from there."""
    where, folder = ModuleNaming(sheet, move), os.path.dirname(sheet.path)
    is_run = "__main__" in sheet.text or not is_settled_root(folder, move.premises)
    for written in sheet.imports if is_run else ():
        meant = where.meant(written.module)
        if meant and meant.root == folder and not is_standard(written.module):
            root, new_folder = where.root_after(meant), os.path.dirname(move.after(sheet.path))
            is_installed = root != move.premises.top and is_settled_root(root, move.afterwards)
            if root != new_folder and not is_installed:
                cause = "a script imports what will no longer lie beside it, so that needs a search path"
                move.caution(sheet, module_snippet(written), cause)


def _caution_of_computed_names(sheet: Sheet, move: Relocation) -> None:
    for folder in {os.path.dirname(each) for each in move.roots}:
        name = re.escape(os.path.basename(folder))
        patterns = [_COMPUTED.format(package=rf"[\w.]*\b{name}"), _LISTED.format(package=rf"[\w.]*\b{name}\.")]
        if os.path.dirname(sheet.path) == folder:
            patterns += [_COMPUTED.format(package=r"(?:\{__\w+__\})?"), _LISTED.format(package="")]
        for match in re.finditer("|".join(patterns), sheet.text):
            if not sheet.role_of(Snippet(match.start(), match.start() + 1, "")).text:
                cause = "the modules of its old package are loaded by names that are made up as the program runs"
                move.caution(sheet, Snippet(*match.span(), match[0]), cause)

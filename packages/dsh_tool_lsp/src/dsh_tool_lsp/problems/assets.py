"""The source files that take in a changed file which is no source, such as JSON that is imported."""

import os
from collections.abc import Sequence
from fnmatch import fnmatchcase
from functools import partial
from pathlib import PurePath

from dsh_lsp.kit.threads import Check, in_thread
from dsh_tool_lsp.languages.record import Language
from dsh_tool_lsp.problems.affected import dependents
from dsh_tool_lsp.project.files import Files
from dsh_tool_lsp.source.document import Document


async def reached_by_assets(files: Files, assets: Sequence[str], language: Language) -> dict[str, str]:
    """Each file that takes one in, or depends on a file that does, with that asset."""
    among = await files.of_family(language)
    reached: dict[str, str] = {}
    documents = await files.holding(language.asset_words, among)
    for asset, takers in (await in_thread(partial(_takers, assets, documents))).items():
        for path in [each.path for each in takers] + await dependents(files, takers, language, among):
            reached.setdefault(path, asset)
    return reached


def _takers(assets: Sequence[str], documents: Sequence[Document], check: Check) -> dict[str, list[Document]]:
    """By the last part of a pattern alone, since an alias may begin it. That may be a folder's name."""
    found: dict[str, list[Document]] = {}
    for is_gone in (False, True):
        parts = {each: PurePath(each).parts for each in assets if os.path.exists(each) != is_gone}
        for document in documents if parts else ():
            check()
            patterns = {PurePath(each).name for each in document.language.assets(document.text, gone=is_gone)}
            for asset, names in parts.items() if patterns else ():
                if any(name == each or fnmatchcase(name, each) for name in names for each in patterns):
                    found.setdefault(asset, []).append(document)
    return found

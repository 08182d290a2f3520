"""One row for each operation. The schema, the checks of arguments and the commands are made from it."""

from typing import Literal, NamedTuple

MAX_DEPTH = 5
POSITION = ("file_path", "line", "character", "symbol")
LIST = ("offset", "within", "exclude")
KINDS = ("function", "method", "class", "interface", "struct", "enum", "trait", "type", "variable", "field", "macro")


class OperationRow(NamedTuple):
    """`run` names the function that answers, which is imported at its first use. `hint` is for the model."""

    name: str
    command: str
    summary: str
    arguments: tuple[str, ...]
    run: str
    beats_grep: str
    """When a model should choose it."""
    hint: str = ""
    keeps_pages: bool = True
    """False if its answer rests on more than the files, so that each page must be worked out anew."""
    takes_paths: bool = False
    """Whether `file_path` may be left out, or be several files, folders or globs."""
    needs: Literal["symbol", "file", "nothing"] = "symbol"
    """For one that takes a position: the least that will do."""
    takes_several: bool = False
    """Whether its command takes several symbols."""
    knows_libraries: bool = False
    """Whether a name that the project does not declare is looked for in what it can import."""
    gives_a_patch: bool = False
    quotes_any_file: bool = False
    """Whether it gives the very line that was asked for, and so also one of a file that git ignores."""


OPERATIONS = {
    row.name: row
    for row in (
        OperationRow(
            "goToDefinition",
            "definition",
            "show where a symbol is defined",
            POSITION + LIST,
            "reading.locate:definition",
            "which declaration a name means, through imports and inheritance; also a library's",
            takes_several=True,
            knows_libraries=True,
            quotes_any_file=True,
        ),
        OperationRow(
            "findReferences",
            "references",
            "list the uses of a symbol, with its declaration, or the imports of a file",
            (*POSITION, *LIST, "mentions", "writes"),
            "references.references:references",
            "every use, without namesakes, before you change or delete something",
            "also lists possible uses; with only file_path, its importers",
            needs="file",
        ),
        OperationRow(
            "goToImplementation",
            "implementation",
            "list what implements an interface or a method",
            POSITION + LIST,
            "references.implementations:implementation",
            "all that implements or overrides it",
        ),
        OperationRow(
            "hover",
            "hover",
            "show a symbol's type and documentation",
            POSITION,
            "reading.hover:hover",
            "its inferred type and documentation; also of a library's name, as it is installed",
            takes_several=True,
            knows_libraries=True,
        ),
        OperationRow(
            "goToTypeDefinition",
            "type-definition",
            "show where a value's type is defined",
            POSITION + LIST,
            "reading.locate:type_definition",
            "where a value's type is declared",
            quotes_any_file=True,
        ),
        OperationRow(
            "documentSymbol",
            "outline",
            "list the declarations of a file, a folder or a library",
            ("file_path", *LIST),
            "reading.symbols:outline",
            "what a file, a folder or a library declares, without reading it",
            "outlines a file, folder or library",
        ),
        OperationRow(
            "workspaceSymbol",
            "symbols",
            "find declarations by a part of their name",
            ("symbol", *LIST),
            "reading.symbols:search",
            "declarations by a part of their name, without their uses",
            "finds declarations whose name holds symbol",
        ),
        OperationRow(
            "incomingCalls",
            "callers",
            "list the calls of a function",
            (*POSITION, *LIST, "depth"),
            "calls.callers:callers",
            "who calls it, to any depth",
        ),
        OperationRow(
            "outgoingCalls",
            "callees",
            "list the functions that a function calls",
            (*POSITION, *LIST, "depth", "to", "via"),
            "calls.callees:callees",
            "what it calls, or how it gets to another function",
        ),
        OperationRow(
            "diagnostics",
            "diagnostics",
            "list the problems that your changes have brought, or all those of some files",
            ("file_path", "since", *LIST),
            "checking.diagnostics:diagnostics",
            "what your edits broke, in any file; call it before you finish, also if no hook has reported an error",
            "lists what your edits broke, in any file: call it alone after an edit; with a file, folder or glob as "
            "file_path, all problems there",
            keeps_pages=False,
            takes_paths=True,
        ),
        OperationRow(
            "readSymbol",
            "show",
            "show a declaration's source",
            (*POSITION, "offset"),
            "reading.show:read_symbol",
            "one declaration's source",
            "gives a declaration's source",
            takes_several=True,
            knows_libraries=True,
        ),
        OperationRow(
            "typeHierarchy",
            "hierarchy",
            "list a type's bases and subtypes, or a method's overrides",
            POSITION + LIST,
            "references.hierarchy:type_hierarchy",
            "bases, subtypes and overrides",
            "lists bases, subtypes and overrides",
        ),
        OperationRow(
            "planRename",
            "rename",
            "make a patch that renames a symbol everywhere, and apply nothing",
            (*POSITION, *LIST, "new_name", "possible", "mentions"),
            "renaming.rename:plan_rename",
            "a whole rename, as a patch to apply",
            keeps_pages=False,
            gives_a_patch=True,
        ),
        OperationRow(
            "planMove",
            "move",
            "make a patch that moves a file, a folder or a declaration, and apply nothing",
            (*POSITION, *LIST, "to", "also", "possible"),
            "moving.move:plan_move",
            "a file, a folder or a declaration moves, and all imports follow",
            "moves file_path, or a top-level symbol",
            keeps_pages=False,
            needs="file",
            takes_several=True,
            gives_a_patch=True,
        ),
        OperationRow(
            "planSignature",
            "signature",
            "make a patch that reorders, adds or drops parameters, and apply nothing",
            (*POSITION, *LIST, "parameters", "values", "possible"),
            "signature.signature:plan_signature",
            "parameters are reordered, added or dropped, in all overrides and calls",
            keeps_pages=False,
            gives_a_patch=True,
        ),
        OperationRow(
            "planDelete",
            "delete",
            "make a patch that deletes declarations with their imports, and apply nothing",
            (*POSITION, "offset", "also", "possible"),
            "deleting.delete:plan_delete",
            "a declaration goes with its imports, unless a use remains",
            keeps_pages=False,
            takes_several=True,
            gives_a_patch=True,
        ),
        OperationRow(
            "findUnused",
            "unused",
            "list the declarations that nothing uses",
            ("file_path", *LIST, "possible", "kind", "patch"),
            "unused.unused:unused",
            "dead code, also under a name that others bear",
            "lists dead code in file_path or everywhere",
            takes_paths=True,
        ),
        OperationRow(
            "affectedTests",
            "tests",
            "list the test files that reach a symbol, a file, or your changes",
            (*POSITION, *LIST, "since"),
            "tests.tests:affected_tests",
            "which tests to run first",
            "lists the tests that reach a symbol or, alone, your edits",
            keeps_pages=False,
            needs="nothing",
        ),
    )
}

"""One row for each operation. The schema, the checks of arguments and the commands are made from it."""

from typing import NamedTuple

MAX_DEPTH = 5
POSITION = ("file_path", "line", "character", "symbol")
LIST = ("offset", "within", "exclude")


class Operation(NamedTuple):
    """`run` names the function that answers, which is imported at its first use. `hint` is for the model."""

    name: str
    command: str
    summary: str
    arguments: tuple[str, ...]
    run: str
    hint: str = ""


OPERATIONS = {
    row.name: row
    for row in (
        Operation(
            "goToDefinition", "definition", "show where a symbol is defined", POSITION + LIST, "locate:definition"
        ),
        Operation(
            "findReferences",
            "references",
            "list the uses of a symbol, with its declaration",
            (*POSITION, *LIST, "mentions"),
            "references:references",
            "also lists possible uses, to check before a rename",
        ),
        Operation(
            "goToImplementation",
            "implementation",
            "list what implements an interface or a method",
            POSITION + LIST,
            "implementations:implementation",
        ),
        Operation("hover", "hover", "show a symbol's type and documentation", POSITION, "hover:hover"),
        Operation(
            "goToTypeDefinition",
            "type-definition",
            "show where a value's type is defined",
            POSITION + LIST,
            "locate:type_definition",
        ),
        Operation(
            "documentSymbol",
            "outline",
            "list a file's declarations",
            ("file_path", *LIST),
            "symbols:outline",
            "outlines file_path",
        ),
        Operation(
            "workspaceSymbol",
            "symbols",
            "find declarations by a part of their name",
            ("symbol", *LIST),
            "symbols:search",
            "finds declarations whose name holds symbol",
        ),
        Operation(
            "incomingCalls", "callers", "list the calls of a function", (*POSITION, *LIST, "depth"), "callers:callers"
        ),
        Operation(
            "outgoingCalls",
            "callees",
            "list the functions that a function calls",
            (*POSITION, *LIST, "depth"),
            "callees:callees",
        ),
        Operation(
            "diagnostics",
            "diagnostics",
            "list the problems that your changes have brought, or all those of some files",
            ("file_path", "since", *LIST),
            "diagnostics:diagnostics",
            "lists what your edits broke, in any file: call it alone after an edit; with a file, folder or glob as "
            "file_path, all problems there",
        ),
        Operation(
            "readSymbol",
            "show",
            "show a declaration's source",
            (*POSITION, "offset"),
            "reading:read_symbol",
            "gives a declaration's source",
        ),
        Operation(
            "typeHierarchy",
            "hierarchy",
            "list a type's bases and subtypes, or a method's overrides",
            POSITION + LIST,
            "hierarchy:type_hierarchy",
            "lists bases, subtypes and overrides",
        ),
    )
}

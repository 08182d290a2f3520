"""What a place does to the field `f`, by each language's query. The right values are model-labelled."""

import pytest

from dsh_tool_lsp.code.languages.catalogue import language_for
from dsh_tool_lsp.code.source.document import Document
from dsh_tool_lsp.code.source.trees import Trees
from dsh_tool_lsp.code.source.writes import FieldWrite, fills_by_order, rank_among_fields, write_at

# For each language: the code around a statement, and statements that give, alter, lend, or do none of these.
SAMPLES = {
    "a.py": (
        "{}",
        "a.f = 1 ¦ a.f += 1 ¦ a.f: int = 1 ¦ b, (a.f, c) = x ¦ *a.f, b = x ¦ del a.f ¦ del b, a.f ¦ for a.f in x: pass"
        " ¦ with x as a.f: pass ¦ A(f=1) ¦ setattr(a, 'f', 1) ¦ b = a.f = 1",
        "a.f[0] = 1 ¦ a.f.g = 1 ¦ a.f.g[0] += 1 ¦ a.f.append(1) ¦ a.f[k].add(1) ¦ del a.f[0] ¦ a.f.get(k).g = 1",
        "",
        "b = a.f ¦ b[a.f] = 1 ¦ a.f.get(1) ¦ b.append(a.f) ¦ A(g=a.f) ¦ g(a.f).h = 1 ¦ f: int ¦ a.f == 1"
        " ¦ setattr(a, 'g', 'f')",
    ),
    "a.ts": (
        "{}",
        "a.f = 1 ¦ a.f ??= 1 ¦ a.f++ ¦ delete a.f ¦ [a.f] = x ¦ ({ g: a.f } = x) ¦ x = { f: 1 } ¦ x = { f }"
        " ¦ a['f'] = 1 ¦ for (a.f in x) {}"
        " ¦ class A { f = 1 } ¦ class A { constructor(private f: number) {} } ¦ (a.f as any) = 1 ¦ for (a.f of x) {}",
        "a.f[0] = 1 ¦ a.f!.g = 1 ¦ a.f?.push(1) ¦ Object.assign(a.f, x) ¦ a.f.at(-1)!.g = 1 ¦ a.f.get(k)?.push(1)",
        "",
        "x = a.f ¦ const { f } = a ¦ const { f: g } = a ¦ x = { g: a.f } ¦ interface A { f: number } ¦ x[a.f] = 1"
        " ¦ Object.assign(x, a.f) ¦ [x = a.f] = y ¦ -a.f ¦ x = a.f.at(0) ¦ a.f.slice().sort()",
    ),
    "a.go": (
        "package a\nfunc g() {{\n{}\n}}",
        "a.f = 1 ¦ b, a.f = 1, 2 ¦ a.f += 1 ¦ a.f-- ¦ for a.f = range x {} ¦ x = A{f: 1}",
        "a.f[0] = 1 ¦ a.f.g++ ¦ *a.f = 1 ¦ delete(a.f, 1) ¦ copy(a.f[1:], x) ¦ a.f.Store(1)",
        "h(&a.f) ¦ h(&a.f.g)",
        "x = a.f ¦ x[a.f] = 1 ¦ copy(x, a.f) ¦ x = A{g: a.f} ¦ x = -a.f",
    ),
    "a.rs": (
        "fn g() {{ {}; }}",
        "a.f = 1 ¦ a.f += 1 ¦ (a.f, b) = x ¦ A { f: 1 } ¦ A { f } ¦ m!(a.f = 1) ¦ vec![A { f: 1 }]",
        "a.f[0] = 1 ¦ *a.f = 1 ¦ a.f.push_str(x) ¦ a.f.g = 1",
        "h(&mut a.f) ¦ a.f.iter_mut() ¦ let A { ref mut f } = a ¦ m!(&mut self.f)",
        'h(&a.f) ¦ let A { f } = a ¦ x[a.f] = 1 ¦ m!(a.f == 1) ¦ m!("{}", a.f) ¦ a.f.len()',
    ),
    "A.java": (
        "class A {{ void g() {{ {}; }} }}",
        "f = 1 ¦ this.f += 1 ¦ ++a.f",
        "f[0] = 1 ¦ a.f.g = 1 ¦ f.addAll(x) ¦ f.get(0).g = 1",
        "",
        "x = f ¦ x[f] = 1 ¦ f.address()",
    ),
    "a.cc": (
        "void g() {{ {}; }}",
        "a->f = 1 ¦ f++ ¦ A::f |= 1 ¦ A a = {.f = 1} ¦ struct A { A(): f(1) {} } ¦ struct A { int f = 1; }",
        "a.f[0] = 1 ¦ *a.f = 1 ¦ f.push_back(1) ¦ memset(a.f, 0, 1) ¦ a.f.back().g = 1 ¦ f.at(0) = 1",
        "h(&a.f)",
        "x = a.f ¦ memcpy(x, a.f, 1) ¦ struct A { int f; }",
    ),
    "a.php": (
        "<?php {};",
        "$a->f = 1 ¦ $a->f .= 'x' ¦ A::$f++ ¦ [$a->f, $b] = $x ¦ unset($a->f) ¦ new A(f: 1)"
        " ¦ class A { public $f = 1; } ¦ class A { function __construct(public int $f) {} }",
        "$a->f[] = 1 ¦ $a->f->g = 1 ¦ array_pop($a->f) ¦ usort($a->f, $b)",
        "$x = &$a->f",
        "$x = $a->f ¦ $x[$a->f] = 1 ¦ count($a->f)",
    ),
    "a.lua": ("{}", "a.f, b = 1, 2 ¦ x = { f = 1 }", "a.f[1] = 2 ¦ table.insert(a.f, 1)", "", "x = a.f ¦ x[a.f] = 1"),
    "a.dart": (
        "class A {{ {} }}",
        "g() { a.f = 1; } ¦ g() { f++; } ¦ g() { a..f = 1; } ¦ g() { A(f: 1); } ¦ A(this.f);"
        " ¦ A(): f = 1; ¦ int f = 1;",
        "g() { a.f[0] = 1; } ¦ g() { f.h = 1; } ¦ g() { a.f.add(1); }",
        "",
        "g() { x = a.f; } ¦ g() { x[a.f] = 1; } ¦ int? f;",
    ),
    "a.cs": (
        "class A {{ void g() {{ {}; }} }}",
        "a.f = 1 ¦ f++ ¦ --a.f ¦ h(out a.f) ¦ x = new A { f = 1 } ¦ (a.f, b) = x",
        "a.f[0] = 1 ¦ f.Add(1)",
        "h(ref a.f)",
        "x = a.f ¦ x = -f ¦ x = f!",
    ),
    "a.kt": (
        "fun g() {{\n{}\n}}",
        "a.f = 1 ¦ f++ ¦ --a.f ¦ A(f = 1)",
        "a.f[0] = 1 ¦ a.f.add(1)",
        "",
        "x = a.f ¦ x = -f",
    ),
    "a.rb": ("{}", "a.f = 1 ¦ @f ||= 1 ¦ a.f, b = 1, 2", "a.f[0] = 1 ¦ @f << 1 ¦ @f.sort!", "", "x = a.f ¦ x << a.f"),
}


def document(path, text):
    return Document(path, text, language_for(path, None, text), Trees())


@pytest.mark.parametrize("path", SAMPLES)
def test_what_a_place_does_to_a_field(path):
    around, *groups = SAMPLES[path]
    expected = {
        statement: write
        for write, group in zip([*FieldWrite, None], groups, strict=True)
        for statement in filter(None, group.split(" ¦ "))
    }
    found = {each: write_at(document(path, around.format(each)).occurrences("f")[0]) for each in expected}
    assert found == expected


@pytest.mark.parametrize(
    ("path", "declared", "filling", "others"),
    [
        (
            "a.py",
            "@dataclass\nclass A:\n    n: ClassVar[int]\n    e: int\n    f: int\n{}",
            ["A(1, 2)", "m.A(*x)", "A(**x)"],
            ["A(1)", "A(1, g=2)", "A(g(1, *x))", "h(A, 1, 2)"],
        ),
        ("a.py", "class A(NamedTuple):\n    e: int\n    f: int\n{}", ["A(1, 2)"], ["A(1)"]),
        (
            "a.go",
            "package a\ntype A struct {{ e, f int }}\nvar x = {}",
            ["&A{1, 2}", "[]A{{1, 2}}", "map[int]*A{0: {1, 2}}"],
            ["A{}", "A{e: 1, g: 2}", "[]A{{e: 1}, {e: 2}}", "[]A{b, c}"],
        ),
        ("A.java", "record A(int e, int f) {{ Object x = {}; }}", ["new A(1, 2)"], ["new A(1)"]),
        ("a.c", "struct A {{ int *e; int f; }};\n{};", ["struct A a = {0, 2}"], ["struct A a = {0}"]),
    ],
)
def test_a_field_is_written_by_its_position(path, declared, filling, others):
    def fills(use):
        file = document(path, declared.format(use))
        return fills_by_order(file.occurrences("A")[-1], rank_among_fields(file.declared("f")[0], file))

    assert [each for each in [*filling, *others] if fills(each)] == filling


def test_a_plain_class_takes_no_field_by_position():
    file = document("a.py", "class A(Exception):\n    f: int\n")
    assert rank_among_fields(file.declared("f")[0], file) is None

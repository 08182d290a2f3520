"""One small project in each language. Each declares `measure`, uses it in two more files, and has a decoy."""

import json
import re
from typing import ClassVar

from tests.support import servers


class Language:
    extension: str
    files: ClassVar[dict]
    folder = ""
    """Where its sources are."""
    symbol = "measure"
    use: str
    definition: str
    interface: str
    implementations: ClassVar[list]
    appended: str
    other: str
    """A file that uses the symbol, and is not the one asked about."""

    def __init__(self, project, server, below=""):
        self.project, self.server, self.below = project, server, below
        project.write({below + name: text for name, text in self.files.items()})
        self.describe()

    def entry(self, **options):
        return servers.entry(self.server, **options)

    def describe(self):
        """Write what depends on where the project is."""

    def declare(self):
        """Tell the project of its present files, where the language asks for that."""

    def user(self, name):
        """The text of a new file that uses the symbol."""
        raise NotImplementedError

    def name(self, stem):
        return f"{self.folder}{stem}{self.extension}"

    def sources(self):
        extensions = self.entry()["extensionToLanguage"]
        paths = (path.relative_to(self.project.root) for path in self.project.root.rglob("*"))
        return sorted(str(path) for path in paths if path.suffix in extensions and "target" not in path.parts)

    def expected(self):
        """Every place where the symbol is written, outside comments."""
        return [
            f"{name}:{number}:{len(line[: match.start()].encode('utf-16-le')) // 2 + 1}"
            for name in self.sources()
            for number, line in enumerate(re.split(r"\r\n|\r|\n", self.project.read(name).lstrip("\ufeff")), 1)
            for match in re.finditer(rf"\b{self.symbol}\b", line)
            if "decoy" not in line
        ]


class Python(Language):
    extension, use, definition, other = ".py", "app.py:3:measure", "shapes.py:9:5", "report.py"
    interface, implementations = "shapes.py:2:area", ["shapes.py:6:9"]
    appended = "\nmeasure(Square())\n"
    files: ClassVar = {
        "shapes.py": "class Shape:\n    def area(self) -> int: ...\n\n\nclass Square(Shape):\n"
        "    def area(self) -> int: return 4\n\n\n"
        'def measure(shape: Shape) -> int:\n    """Gives the size."""\n    return shape.area()\n',
        "app.py": "from shapes import Square, measure\n\nprint(measure(Square()))\n",
        "report.py": "from shapes import Square, measure\n\n# measure is a decoy\nsize = measure(Square())\n",
    }

    def user(self, name):
        return "from shapes import Square, measure\n\nmeasure(Square())\n"


class TypeScript(Language):
    extension, folder = ".ts", "src/"
    use, definition, other = "src/app.ts:3:measure", "src/shapes.ts:8:17", "src/report.ts"
    interface, implementations = "src/shapes.ts:2:area", ["src/shapes.ts:5:3"]
    appended = "\nmeasure(new Square());\n"
    files: ClassVar = {
        "tsconfig.json": '{"compilerOptions": {"strict": true, "noEmit": true}, "include": ["src"]}',
        "src/shapes.ts": "export interface Shape {\n  area(): number;\n}\nexport class Square implements Shape {\n"
        "  area() { return 4; }\n}\n/** Gives the size. */\n"
        "export function measure(shape: Shape): number { return shape.area(); }\n",
        "src/app.ts": 'import { Square, measure } from "./shapes";\n\nmeasure(new Square());\n',
        "src/report.ts": 'import { Square, measure } from "./shapes";\n\n'
        "// measure is a decoy\nmeasure(new Square());\n",
    }

    def user(self, name):
        up = "../" * (name.count("/") - 1) or "./"
        return f'import {{ Square, measure }} from "{up}shapes";\n\nmeasure(new Square());\n'


class Go(Language):
    extension, folder, symbol = ".go", "app/", "Measure"
    use, definition, other = "app/app.go:5:Measure", "shapes/shapes.go:10:6", "app/report.go"
    interface, implementations = "shapes/shapes.go:3:Area", ["shapes/shapes.go:7:15"]
    appended = "\nvar _ = shapes.Measure(nil)\n"
    files: ClassVar = {
        "go.mod": "module example.test/geo\n\ngo 1.21\n",
        "shapes/shapes.go": "package shapes\n\ntype Shape interface{ Area() int }\n\ntype Square struct{}\n\n"
        "func (Square) Area() int { return 4 }\n\n// Gives the size.\n"
        "func Measure(shape Shape) int { return shape.Area() }\n",
        "app/app.go": 'package app\n\nimport "example.test/geo/shapes"\n\nvar _ = shapes.Measure(shapes.Square{})\n',
        "app/report.go": 'package app\n\nimport "example.test/geo/shapes"\n\n// Measure is a decoy\n'
        "var _ = shapes.Measure(nil)\n",
    }

    def user(self, name):
        return 'package app\n\nimport "example.test/geo/shapes"\n\nvar _ = shapes.Measure(nil)\n'


class Rust(Language):
    extension, folder = ".rs", "src/"
    use, definition, other = "src/app.rs:3:measure", "src/shapes.rs:9:8", "src/report.rs"
    interface, implementations = "src/shapes.rs:2:area", ["src/shapes.rs:6:8"]
    appended = "\nfn more() -> u32 { crate::shapes::measure(&crate::shapes::Square) }\n"
    files: ClassVar = {
        "Cargo.toml": '[package]\nname = "geo"\nversion = "0.1.0"\nedition = "2021"\n',
        "src/lib.rs": "mod app;\nmod report;\npub mod shapes;\n",
        "src/shapes.rs": "pub trait Shape {\n    fn area(&self) -> u32;\n}\npub struct Square;\n"
        "impl Shape for Square {\n    fn area(&self) -> u32 { 4 }\n}\n/// Gives the size.\n"
        "pub fn measure(shape: &dyn Shape) -> u32 { shape.area() }\n",
        "src/app.rs": "use crate::shapes::{measure, Square};\n\nfn run() -> u32 { measure(&Square) }\n",
        "src/report.rs": "use crate::shapes::*;\n\n// measure is a decoy\nfn run() -> u32 { measure(&Square) }\n",
    }

    def user(self, name):
        return "fn run() -> u32 { crate::shapes::measure(&crate::shapes::Square) }\n"

    def declare(self):
        new = [name.removeprefix("src/") for name in self.sources() if name not in self.files]
        modules = "".join(f'#[path = "{name}"]\nmod new{number};\n' for number, name in enumerate(new))
        self.project.write({"src/lib.rs": self.files["src/lib.rs"] + modules})


class Cpp(Language):
    extension, use, definition, other = ".cpp", "app.cpp:3:measure", "shapes.cpp:3:5", "report.cpp"
    interface, implementations = "shapes.hpp:2:area", ["shapes.hpp:3:29"]
    appended = "\nint more() { return measure(Square()); }\n"
    files: ClassVar = {
        "shapes.hpp": "#pragma once\nstruct Shape { virtual int area() const = 0; };\n"
        "struct Square : Shape { int area() const override { return 4; } };\n"
        "// Gives the size.\nint measure(const Shape &shape);\n",
        "shapes.cpp": '#include "shapes.hpp"\n\nint measure(const Shape &shape) { return shape.area(); }\n',
        "app.cpp": '#include "shapes.hpp"\n\nint run() { return measure(Square()); }\n',
        "report.cpp": '#include "shapes.hpp"\n\n// measure is a decoy\nint report() { return measure(Square()); }\n',
    }

    def describe(self, *flags):
        root = self.project / self.below
        commands = [
            {"directory": str(root), "file": path.name, "arguments": ["c++", *flags, "-c", path.name]}
            for path in root.glob("*.cpp")
        ]
        (root / "compile_commands.json").write_text(json.dumps(commands))

    def user(self, name):
        return f'#include "{"../" * name.count("/")}shapes.hpp"\n\nstatic int run() {{ return measure(Square()); }}\n'


_LANGUAGES = {"typescript": TypeScript, "typescript7": TypeScript, "gopls": Go, "rust-analyzer": Rust, "clangd": Cpp}


def create(project, server, below=""):
    servers.entry(server)
    return _LANGUAGES.get(server, Python)(project, server, below)

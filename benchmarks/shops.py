"""A generated shop in Angular or in Astro: pages whose templates call a cart, and each a module of prices."""

import json
import sys
from pathlib import Path

_OPTIONS = {"strict": True, "module": "preserve", "target": "es2022", "skipLibCheck": True, "noEmit": True}
_CART = "export class Cart {\n  grandTotal() { return 1; }\n}\n"
_PRICES = """export interface Offer{n} {{
  cents: number;
}}
export class Rate{n} {{
  percent = {n};
}}
export function price{n}(offer: Offer{n}) {{
  return offer.cents;
}}
"""
_COMPONENT = """import {{ Component }} from "@angular/core";
import {{ Cart }} from "./cart";
import * as prices from "./prices{n}";
@Component({{ selector: "app-page{n}", templateUrl: "./page{n}.html" }})
export class Page{n} {{ cart = new Cart(); prices = prices; }}
"""
_TEMPLATE = """<p>{{{{ cart.grandTotal() }}}}</p>
<p>{{{{ prices.price{n}({{ cents: 1 }}) }}}}</p>
<p>{{{{ prices.Rate{n}.name }}}}</p>
"""
_PAGE = """---
import {{ Cart }} from "./cart";
import {{ price{n}, Rate{n} }} from "./prices{n}";
const cart = new Cart();
---
<p>{{cart.grandTotal()}}</p>
<p>{{price{n}({{ cents: new Rate{n}().percent }})}}</p>
"""
_OF_EACH_PAGE = {
    "angular": {"src/page{n}.ts": _COMPONENT, "src/page{n}.html": _TEMPLATE, "src/prices{n}.ts": _PRICES},
    "astro": {"src/Page{n}.astro": _PAGE, "src/prices{n}.ts": _PRICES},
}


def write_shop(root: Path, framework: str, *, pages: int, packages: Path) -> None:
    """`packages` becomes its `node_modules`."""
    dependency = "@angular/core" if framework == "angular" else "astro"
    settings = {"compilerOptions": _OPTIONS, "angularCompilerOptions": {"strictTemplates": True}, "include": ["src"]}
    files = {
        ".gitignore": "node_modules\n.astro\n",
        "package.json": json.dumps({"type": "module", "dependencies": {dependency: "*"}}),
        "tsconfig.json": json.dumps(settings),
        "src/cart.ts": _CART,
    }
    for number in range(pages):
        files |= {name.format(n=number): text.format(n=number) for name, text in _OF_EACH_PAGE[framework].items()}
    (root / "src").mkdir(parents=True)
    for name, text in files.items():
        (root / name).write_text(text)
    (root / "node_modules").symlink_to(packages)


if __name__ == "__main__":
    write_shop(Path("project"), sys.argv[1], pages=20, packages=Path(sys.argv[2]))

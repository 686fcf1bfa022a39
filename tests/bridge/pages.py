"""The code that tests a page: its cells, its inline values, its exercises and its checks."""

import ast
import re
from pathlib import Path

import jupytext

from book._ext.booksite.myst import expressions

CHECKS = Path(__file__).parents[1] / "chapters"
TRIAL = Path(__file__).with_name("trial.py")


def tags(cell):
    return cell.metadata.get("tags", [])


def checks_of(page):
    """The statements of the page's file in tests/chapters, apart from VARIANTS, and VARIANTS."""
    file = CHECKS / f"{page.stem}.py"
    statements, variants = [], []
    for node in ast.parse(file.read_text("utf-8") if file.exists() else "", file).body:
        if isinstance(node, ast.Assign) and ast.unparse(node.targets[0]) == "VARIANTS":
            for variant in node.value.elts:
                pairs = zip(variant.keys, variant.values, strict=True)
                variants.append({name.value: ast.unparse(value) for name, value in pairs})
        elif not (isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)):
            statements.append(node)
    return statements, variants


def with_values(code, values):
    """The parameters cell as a reader would edit it, so that what it derives follows."""
    lines, unused = [], dict(values)
    for statement in ast.parse(code).body:
        lines.append(ast.unparse(statement))
        for target in getattr(statement, "targets", []):
            for node in ast.walk(target):
                if isinstance(node, ast.Name) and node.id in unused:
                    lines.append(f"{node.id} = {unused.pop(node.id)}")
    if unused:
        raise ValueError(f"The parameters cell does not set {', '.join(unused)}.")
    return "\n".join(lines)


def steps(page, seed=None, variant=0):
    """Each test of the page as (name, code), in the order in which one kernel runs them."""
    statements, variants = checks_of(page)
    if variant > len(variants):
        return
    cells = jupytext.read(page).cells
    if variant and not any("parameters" in tags(cell) for cell in cells):
        raise ValueError(f"{page.name} has VARIANTS, but no cell tagged `parameters`.")
    for number, cell in enumerate(cells):
        code = cell.source
        if cell.cell_type != "code":
            code = "\n".join(f"str({e})" for e in expressions(code))
        elif variant and "parameters" in tags(cell):
            code = with_values(code, variants[variant - 1])
        if seed is not None:
            code = re.sub(r"^SEED = \d+", f"SEED = {seed}", code, flags=re.M)
        if code:
            yield f"Cell {number}", code
    for cell in cells:
        if "work" in tags(cell):
            name = re.findall(r"^(\w+)\.check\(", cell.source, flags=re.M)[-1]
            try_out = f"__import__('runpy').run_path({str(TRIAL)!r})['try_out']"
            yield name, f"{try_out}({name}, {cell.source!r}, globals())"
    for node in statements:
        if not (isinstance(node, ast.FunctionDef) and node.name.startswith("test_")):
            yield f"Checks, line {node.lineno}", ast.unparse(node)
            continue
        others = [d for d in node.decorator_list if ast.unparse(d) != "defaults_only"]
        if not variant or others == node.decorator_list:
            node.decorator_list = others
            yield node.name, f"{ast.unparse(node)}\n{node.name}()"

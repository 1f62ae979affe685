"""Joins a module and all that it imports into one script. Safari 15.4 has no import maps."""

import posixpath
import re
from graphlib import TopologicalSorter
from pathlib import Path

IMPORT = re.compile(r'^import (?:(?P<names>[^";]+) from )?"(?P<path>[^"]+)";', re.MULTILINE)
EXPORT = re.compile(r"^export (?=(?:const|class|function|async function) (\w+))", re.MULTILINE)
DEFAULT_EXPORT = re.compile(r"^export default (\w+);", re.MULTILINE)


def bundle(folder: Path, entry: str) -> str:
    """Return a script that runs each module once, after those that it imports. Imports must form no cycle."""
    sources, imports, waiting = {}, {}, [entry]
    while waiting:
        if (name := waiting.pop()) not in sources:
            sources[name] = (folder / name).read_text("utf-8")
            imports[name] = [_imported(name, match) for match in IMPORT.finditer(sources[name])]
            waiting += imports[name]
    modules = (_as_function(name, sources[name]) for name in TopologicalSorter(imports).static_order())
    return "\n".join(['"use strict";', "const bundled = {};", *modules])


def _imported(importer: str, statement: re.Match[str]) -> str:
    return posixpath.normpath(posixpath.join(posixpath.dirname(importer), statement["path"]))


def _as_function(name: str, source: str) -> str:
    exports = EXPORT.findall(source) + [f"default: {each}" for each in DEFAULT_EXPORT.findall(source)]
    body = DEFAULT_EXPORT.sub("", EXPORT.sub("", source))
    body = IMPORT.sub(lambda match: _as_declaration(match["names"], _imported(name, match)), body)
    return f'bundled["{name}"] = (() => {{\n{body}\nreturn {{ {", ".join(exports)} }};\n}})();'


def _as_declaration(names: str | None, module: str) -> str:
    if names is None:
        return ""
    if names.startswith("{"):
        pattern = names.replace(" as ", ": ")
    elif names.startswith("* as "):
        pattern = names.removeprefix("* as ")
    else:
        pattern = f"{{ default: {names} }}"
    return f'const {pattern} = bundled["{module}"];'

"""A corpus that every install already has: the docstrings of Python and its scientific stack."""

import ast
import functools
import importlib.util
import os
import re
import sysconfig
from collections.abc import Iterator
from pathlib import Path

from covey.documents import Document

QUERIES = ("tree", "kernel", "window", "stream", "filter", "norm")
LIBRARIES = ("numpy", "scipy", "sklearn")
MIN_WORDS = 5

# Tests, vendored copies, and generated or obsolete parts.
_LEFT_OUT = re.compile(
    r"_?tests?|test_.*|.*_test|conftest|__(?!init__).*|.*\W.*|_?vendor(ed)?|_?externals?"
    r"|array_api_(compat|extra)|cobyqa|pyprima|distutils|lib2to3|encodings|idlelib|turtledemo"
)
# A public definition, from its first line to the end of its docstring.
_DEFINITION = re.compile(
    r"""\n( (?:class|def|async\ def)\ [A-Za-z]
        (?: [^\n]*+ \n++ (?=[ )]) (?!\ +(?:def|return)\ ) ){1,100}?
        \ +[rR]?(\"\"\"|''') .*? \2 )""",
    re.S | re.X,
)

_SECTION = re.compile(r"^ *(\w.*)\n *[-=~^]{3,} *$", re.M)
_NOT_PROSE = re.compile(
    r"""\.\.\s | >>> | [:@]\w[^:\n]*:\s | %\( | \$\{?\w | \{\w+\} | [|+=-]{3}  # markup, templates
      | (?:Args|Arguments|Attributes|Examples?|Parameters|Raises|Returns|Yields|Usage):
      | [\w*, ()=]{1,40} \s (?::|--?) \s                                       # a parameter""",
    re.X,
)
# A sentence that points elsewhere, or leans on a formula, says nothing by itself.
_NOT_A_STATEMENT = re.compile(
    r":(?:ref|doc):|:math:`[^`]*[\\^{]|https?://|\b(?:[Ss]ee|Read more|[Rr]efer to|User Guide)\b"
)
_ASIDE = re.compile(r" ?\((?:[Ss]ee|cf\.) [^()]*\)| ?\[[\w#., -]+\]_,?| ?%\(\w+\)s")
_ROLE = re.compile(r"(?::\w+)+:`[~!.]*([^`]*?)(?: <[\w.]+>)?`")
_LITERAL = re.compile(r"`+([^`]+)`+(?:__?\b)?")
_EMPHASIS = re.compile(r"(?<![\w*])\*{1,2}(\w[^*]*?)\*{1,2}(?![\w*])")


def docstrings() -> Iterator[Document]:
    """The prose of each public function and class, read from the source without importing it."""
    seen = set()
    for package, root, prefix in _packages():
        for path in _modules(root):
            for name, docstring in _definitions(path):
                text = prose(docstring)
                title = ".".join([*prefix, *_public_module(path, root, name), name])
                if len(text.split()) >= MIN_WORDS and title not in seen:
                    seen.add(title)
                    yield Document(title, title, text, fields={"package": package})


def prose(docstring: str) -> str:
    """A docstring's description and notes, as plain paragraphs."""
    description, *rest = _SECTION.split(docstring)
    sections = dict(zip(rest[::2], rest[1::2], strict=True))
    blocks = re.split(r"\n *\n", f"{description}\n\n{sections.get('Notes', '')}")
    summary, *others = map(_sentences, blocks)
    # A later sentence with no full stop only leads into a formula or list that was left out.
    whole = ([text for text in block if text.endswith((".", "?", ".)"))] for block in others)
    return "\n\n".join(" ".join(block) for block in (summary, *whole) if block)


def _sentences(block: str) -> list[str]:
    """Indented blocks are code, formulas or tables, and so is all that follows a line of markup."""
    lines: list[str] = []
    for line in block.strip("\n").splitlines():
        if (not lines and line.startswith(" ")) or _NOT_PROSE.match(line.lstrip()):
            break
        lines.append(line.strip().removeprefix("* ").removeprefix("- "))
    sentences = re.split(r"(?<=[.!?]) +(?=[A-Z])", _ASIDE.sub("", " ".join(lines)))
    return [_plain(text) for text in sentences if text and not _NOT_A_STATEMENT.search(text)]


def _plain(text: str) -> str:
    for markup in (_ROLE, _LITERAL, _EMPHASIS):
        text = markup.sub(r"\1", text)
    return " ".join(text.replace("`", "'").removesuffix("::").split())


def _packages() -> Iterator[tuple[str, Path, list[str]]]:
    """Each package's name, its folder and the start of its dotted names."""
    yield "stdlib", Path(sysconfig.get_path("stdlib")), []
    for name in LIBRARIES:
        if (spec := importlib.util.find_spec(name)) and spec.origin:
            yield name, Path(spec.origin).parent, [name]


def _modules(root: Path) -> Iterator[Path]:
    for folder, folders, files in os.walk(root):
        folders[:] = sorted(name for name in folders if not _LEFT_OUT.fullmatch(name))
        for name in sorted(files):
            if name.endswith(".py") and not _LEFT_OUT.fullmatch(name.removesuffix(".py")):
                yield Path(folder, name)


def _definitions(path: Path) -> Iterator[tuple[str, str]]:
    """Only the head of each definition is parsed, which is many times quicker than whole files."""
    for head in _DEFINITION.finditer("\n" + path.read_text("utf-8", "replace")):
        try:
            node = ast.parse(head[1]).body[0]
        except SyntaxError:  # the quotes were not a docstring's
            continue
        assert isinstance(node, ast.ClassDef | ast.FunctionDef | ast.AsyncFunctionDef)
        yield node.name, ast.get_docstring(node) or ""


def _public_module(path: Path, root: Path, name: str) -> list[str]:
    """The module that users know a name by: sklearn.cluster, not sklearn.cluster._kmeans."""
    parts = [part for part in path.relative_to(root).with_suffix("").parts if part != "__init__"]
    if path.name.startswith("_") and path.name != "__init__.py":
        for depth in reversed(range(len(parts))):
            public = not any(part.startswith("_") for part in parts[:depth])
            if public and name in _exports(root.joinpath(*parts[:depth], "__init__.py")):
                return parts[:depth]
    return parts


@functools.cache
def _exports(init: Path) -> set[str]:
    """The names that a package lists, in its imports, its __all__ or its table of contents."""
    source = init.read_text("utf-8", "replace") if init.exists() else ""
    return set(re.findall(r"""(?m)(?:^ +|["']|, |import )(\w+)(?=[,"']|$| +-)""", source))

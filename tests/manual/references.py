"""Checks that whatever the manual links to or names exists."""

import argparse
import re
import subprocess
import unittest

from pages import PAGES, ROOT

FOLDERS = [".ci", "bench", "docs", "examples", "include", "scripts", "src", "tests"]
FILES = [
    path
    for folder in FOLDERS
    for path in (ROOT / folder).rglob("*")
    if path.is_file() and "__pycache__" not in path.parts
]


def text_under(*prefixes):
    paths = [path for path in FILES if str(path.relative_to(ROOT)).startswith(prefixes)]
    return "\n".join(path.read_text("utf-8", "replace") for path in paths)


class References(unittest.TestCase):
    build: argparse.Namespace
    maxDiff = None

    def printed(self, *arguments):
        return subprocess.check_output([self.build.command, *arguments], text=True)

    def keys(self):
        return re.findall(r"^\| `(.+?)`", self.printed("settings"), re.MULTILINE)

    def assert_spans(self, pattern, holds, pages=PAGES):
        """Each match of the pattern in a code span satisfies `holds`, and there is one."""
        found = {
            (page.name, match)
            for page in pages
            for span in page.spans
            for match in re.findall(pattern, span)
        }
        self.assertTrue(found)
        self.assertEqual([item for item in sorted(found) if not holds(item[1])], [])

    def test_links_and_anchors(self):
        anchors = {page.path: page.anchors() for page in PAGES}
        broken = []
        for page in PAGES:
            for link in page.links:
                name, _, anchor = link.partition("#")
                target = (page.path.parent / name).resolve() if name else page.path
                exists = anchor in anchors.get(target, ()) if anchor else target.exists()
                if not exists and not link.startswith("https://"):
                    broken.append((page.name, link))
        self.assertEqual(broken, [])

    def test_the_readme_lists_every_page(self):
        readme, *others = PAGES
        self.assertEqual([page.name for page in others if page.name not in readme.links], [])

    def test_the_source_names_pages_that_exist(self):
        names = re.findall(r"\bdocs/[\w/-]+\.md", text_under(*set(FOLDERS) - {"docs"}))
        self.assertEqual(set(names) - {page.name for page in PAGES}, set())

    def test_files(self):
        paths = [f"{path}/" for path in FILES]
        in_folder = "|".join(map(re.escape, FOLDERS))
        pattern = rf"^(?:(?:{in_folder})/[\w./-]+|\w+/[\w/-]+\.(?:c|cpp|cu|cuh|def|h|py))(?= |$)"
        self.assert_spans(pattern, lambda name: any(f"/{name.rstrip('/')}/" in p for p in paths))

    def test_names_in_c(self):
        """A name that ends in _ is a prefix."""
        public = text_under("include/strata", "src/fortran", "src/package")
        variables = re.findall(r"\bSTRATA_\w+", text_under("scripts/common.sh", "tests"))
        json_keys = re.findall(r'"(\w+)"', text_under("bench/json_row.c"))
        names = {*re.findall(r"\w+", public), *variables, *json_keys}
        self.assert_spans(
            r"\b(?:strata|STRATA)_\w+",
            lambda name: name in names or name.endswith("_") and name in public,
        )

    def test_names_in_python(self):
        names = re.findall(r'"(\w+)"', text_under("src/python/strata/__init__.py"))
        self.assert_spans(r"^strata\.(?!f90)(\w+)", names.__contains__)

    def test_options_of_the_command(self):
        helps = [self.printed(name, "--help") for name in ("solve", "info", "multiply", "add")]
        options = re.findall(r"--([\w-]+)", "".join([*helps, self.printed("--help")]))
        options += [key.split(".")[-1].replace("_", "-") for key in self.keys()]
        pages = [page for page in PAGES if page.path.parent.name in ("guide", "reference")]
        self.assert_spans(
            r"^(?:strata |--).*",
            lambda span: set(re.findall(r"--([\w-]+)", span)) <= set(options),
            pages,
        )

    def test_keys_of_settings(self):
        self.assert_spans(r"^precond\.\w\w+$", self.keys().__contains__)

    def test_settings_text(self):
        """Text in a sentence may leave the kind of preconditioner to be understood."""
        kinds = re.search(r"`precond` \| one of: (.*?) \|", self.printed("settings"))[1].split()

        def is_valid(text):
            texts = [text, *(f"precond={kind} {text}" for kind in kinds)]
            command = [self.build.check_settings, *texts]
            return subprocess.run(command, capture_output=True, check=False).returncode == 0

        heads = "|".join({key.split(".")[0] for key in self.keys()})
        words = rf"(?:{heads})[\w.]*=[a-z0-9.+-]+(?: [\w.]+=[a-z0-9.+-]+)*"
        self.assert_spans(rf'(?:^|")({words})(?:$|")', is_valid)
        code = "".join(b.code for page in PAGES for b in page.blocks if b.language == "c")
        self.assertEqual(
            [text for text in re.findall(f'"({words})"', code) if not is_valid(text)], []
        )

"""The manual's links, pictures and command lines, held against the files and the real CLI."""

import functools
import itertools
import re
import shlex
from pathlib import Path

import pytest
import typer
from markdown_it import MarkdownIt

from trundle.launch import Launch
from trundle.launch.cli.app import GROUPS
from trundle.launch.commands.sweeps.grid import combinations, read_grid
from trundle.launch.config.config import configure
from trundle.launch.config.tables import assignments

ROOT = Path(__file__).resolve().parents[1]
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")])
every_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


@functools.cache
def tokens(page):
    blocks = MarkdownIt().enable("table").parse(page.read_text(encoding="utf-8"))
    return [token for block in blocks for token in (block, *(block.children or ()))]


def links(page):
    """Return the file and the anchor of each link or picture within the project."""
    found = []
    for token in tokens(page):
        found += [token.attrs[name] for name in ("href", "src") if name in token.attrs]
        if token.type.startswith("html"):
            found += re.findall(r'(?:href|src)="(.*?)"', token.content)
    parts = [link.partition("#") for link in found if "://" not in link]
    return [((page.parent / (file or page.name)).resolve(), anchor) for file, _, anchor in parts]


def anchors(page):
    """Return those written as HTML, and those that GitHub gives to headings."""
    written = re.findall(r'<a id="(.*?)"', page.read_text(encoding="utf-8"))
    pairs = itertools.pairwise(tokens(page))
    titles = [title.content for opening, title in pairs if opening.type == "heading_open"]
    slugs = [re.sub(r"[^\w\- ]", "", title.lower()).replace(" ", "-") for title in titles]
    return {*written, *slugs}


@every_page
def test_every_link_leads_to_a_file_and_a_heading(page):
    for file, anchor in links(page):
        assert file.exists(), file
        assert not anchor or anchor in anchors(file), f"{file.name}#{anchor}"


def test_every_page_and_picture_is_linked_to():
    pictures = [path for path in ROOT.glob("docs/**/*") if path.suffix in (".png", ".gif")]
    linked = {file for page in PAGES for file, _ in links(page) if file != page}
    assert {*pictures, *ROOT.glob("docs/*.md")} - linked == set()


def command_lines(page):
    """Yield the words after each `trundle`, with a synopsis's brackets and counts filled in."""
    for token in tokens(page):
        if token.type in ("code_block", "fence", "code_inline"):
            for line in re.findall(r"(?:^|\$ |\| |bin/)trundle (.*)", token.content, re.MULTILINE):
                line = re.sub(r"\[(--[^]]*)]", lambda option: option[1].replace("|", ""), line)
                words = shlex.split(line.partition(" > ")[0], comments=True)
                yield ["1" if word in ("N", "S", "T") else word for word in words]


@pytest.fixture(scope="module")
def parse():
    """Return the real command line's parser, which gives a command's arguments and runs nothing."""
    app = typer.Typer()
    for group in GROUPS:
        for name, command in group.COMMANDS.items():
            app.command(name)(functools.wraps(command)(lambda **arguments: arguments))
    cli = typer.main.get_command(app)

    def call(words):
        if len(words) == 1:  # Prose that names a command or an option.
            assert words[0] in {*cli.commands, "--help", *(p.opts[0] for p in cli.params)}
            return {}
        takes_launch = any(each.name == "launch" for each in cli.commands[words[0]].params)
        if takes_launch and words[1].startswith("--"):
            words = [words[0], "LAUNCH", *words[1:]]  # Prose that names an option of a command.
        return cli.main(words, standalone_mode=False)

    return call


@every_page
def test_every_command_line_parses_and_names_real_launch_files_and_settings(page, parse):
    for words in command_lines(page):
        arguments = parse(words)
        file = re.sub(r"-calibrated\.toml$", "", arguments.get("launch", "LAUNCH"))
        own_file = re.search(r"\.toml$|\b(LAUNCH|ID)$", file)
        own_controller = ":" in (arguments.get("controller") or "")
        if file.startswith("examples/"):
            assert (ROOT / file).exists(), words
        elif not own_file and not own_controller:
            settings = assignments(arguments.get("settings") or [])
            for varied in combinations(read_grid(arguments.get("vary") or [])):
                controller = varied.pop("controller", arguments.get("controller"))
                configure(Launch(file, controller=controller, settings=settings | varied))

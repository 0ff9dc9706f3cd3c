"""An instructor's notebook, published: every image shows, and no typed answer does."""

import base64
import io
from urllib.parse import unquote

import nbformat
import pytest
from bs4 import BeautifulSoup
from nbformat.v4 import new_output
from PIL import Image
from publish.notebooks import code, contents, save, text
from publish.page_checks import check_deck, watched_page

from coursekit.tools.cli import main

SVG = '<svg xmlns="http://www.w3.org/2000/svg" width="40" height="30"></svg>'
WAYS = [
    "![a](my%20fig.png)",
    '![a](<my fig.png> "title")',
    "![a](images/图%20(1).png)",
    "![a](plain.svg)",
    '<img src="my fig.png" width="60">',
    "<center><IMG alt='a' src='my%20fig.png'/></center>",
    "![a][later]\n\n[later]: my%20fig.png",
    "![a](attachment:pasted%20one.png)",
    '<img src="attachment:pasted one.png">',
]
WIDTHS = "(images) => images.map((image) => image.naturalWidth)"


def png(width, height):
    Image.new("RGB", (width, height), "teal").save(file := io.BytesIO(), "PNG")
    return file.getvalue()


@pytest.fixture
def lesson(tmp_path):
    (tmp_path / "images").mkdir()
    for name in ("my fig.png", "images/图 (1).png"):
        (tmp_path / name).write_bytes(png(40, 30))
    (tmp_path / "plain.svg").write_text(SVG, encoding="utf-8")
    pasted = {"pasted one.png": {"image/png": base64.b64encode(png(40, 30)).decode()}}
    cells = [text(way, "slide", attachments=pasted) for way in WAYS]
    cells += [
        code('def area(r):\n    """The area."""\n    return SECRET\n\nexercises.check(area)'),
        code("print(area(1))", new_output("stream", text="SECRET")),
    ]
    return save(tmp_path / "a.ipynb", text("# A\n\n`![a](code.png)`", "slide"), *cells)


@pytest.mark.parametrize(
    ("command", "name", "part"),
    [("slides", "a.html", ".slides"), ("site", "notebooks/a.html", "article")],
)
def test_images_show_and_answers_do_not(command, name, part, lesson, browser, tmp_path, capsys):
    pytest.importorskip("myst_nb")
    out = tmp_path / "out"
    assert main([command, str(lesson), "--out", str(out)]) == 0
    said = capsys.readouterr().err
    assert "exercise area is left out" in said and "image" not in said
    files = contents(out)  # a PDF is a printed deck
    assert [name for name, data in files.items() if b"SECRET" in data] == []
    assert b"The area." in files[name] and b"SECRET" in lesson.read_bytes()
    page, complaints = watched_page(browser, out.as_uri() + "/")
    page.goto((out / name).as_uri())
    assert page.locator(f"{part} img").evaluate_all(WIDTHS) == [40] * len(WAYS)
    page.context.close()
    assert complaints == []
    if command == "site":
        cells = nbformat.read(out / "notebooks" / "a.ipynb", 4).cells[1:-2]
        assert all(f"attachment:{next(iter(c.attachments))}" in c.source for c in cells)


@pytest.mark.slow
def test_a_site_has_the_folders_own_glossary_and_links_to_any_name(tmp_path):
    pytest.importorskip("myst_nb")
    save(tmp_path / "01_a.ipynb", text("# A\n\n[On](02_%C3%A9%20b.ipynb), [off](gone.ipynb)."))
    save(tmp_path / "02_é b.ipynb", text("# B"))
    (tmp_path / "bird.png").write_bytes(png(40, 30))
    (tmp_path / "glossary.md").write_text("# Our terms\n\n![A bird](bird.png)", "utf-8-sig")
    assert main(["site", str(tmp_path), "--out", str(tmp_path / "out")]) == 0
    pages = tmp_path / "out" / "notebooks"
    first, glossary = (
        BeautifulSoup((pages / f"{name}.html").read_bytes(), "html.parser").article
        for name in ("01_a", "glossary")
    )
    links = {link.text: unquote(link["href"]) for link in first.select("a.reference")}
    assert links == {"On": "02_é b.html"}
    assert glossary.h1.text.startswith("Our terms") and (pages / glossary.img["src"]).is_file()


def test_a_large_image_gives_way_to_the_text(browser, tmp_path):
    for name, size in {"large": (3000, 2000), "tall": (500, 3000), "wide": (4000, 300)}.items():
        (tmp_path / f"{name}.png").write_bytes(png(*size))
    bodies = [
        "![a](large.png)",
        "Words.\n\n![a](tall.png)\n\nMore words.",
        "![a](wide.png)",
        "![a](large.png)\n\n![a](tall.png)",
        '<img src="large.png" width="2500" height="1600">',
        "| a | b |\n|---|---|\n| ![a](large.png) | ![a](large.png) |",
    ]
    lesson = save(tmp_path / "a.ipynb", *(text(f"## A\n\n{body}", "slide") for body in bodies))
    assert main(["slides", str(lesson), "--out", str(tmp_path / "out")]) == 0
    heights = []

    def measure(page):
        heights.append(page.locator("section.present img").first.bounding_box()["height"])

    assert check_deck(browser, tmp_path / "out" / "a.html", measure) == []
    assert heights[0] > 500 and heights[1] > 400

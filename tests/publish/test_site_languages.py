"""A site of one lesson in every language, used as a student uses it."""

import json
import re
import unicodedata
from concurrent.futures import ThreadPoolExecutor

import nbformat
import pytest
from bs4 import BeautifulSoup
from playwright.sync_api import expect
from publish.live_pages import Box, python_state, require_runtime
from publish.page_checks import MISSING_GLYPHS, RAW_TEX, faults_of, watched_page
from pypdf import PdfReader
from stale import stale_passages, without_stale

from coursekit.language import say, speaking
from coursekit.lessons import lesson_paths
from coursekit.tools.cli import main
from coursekit.tools.publish.book import write_book

LESSON = "notebooks/00_start_here.html"
LENGTH = "def length(v):\n    return np.sqrt(v @ v)"
WAIT = {"timeout": 120_000}


def said(language, sentence, **fields):
    with speaking(language):
        is_stale = sentence in stale_passages(language, "shared")
        assert is_stale or say(sentence, **fields) != sentence.format(**fields)
        return say(sentence, **fields)


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    pytest.importorskip("myst_nb")
    out = tmp_path_factory.mktemp("languages")
    assert main(["site", "0", "--lang", "all", "--out", str(out)]) == 0
    require_runtime(out, "only pictures")
    return out


@pytest.fixture
def page(browser, site):
    page, complaints = watched_page(browser, site.as_uri() + "/")
    yield page
    page.context.close()
    assert complaints == []


def assert_no_english(left, language):
    rests = {text: without_stale(text, language, "start_here") for text in left}
    assert [text for text, rest in rests.items() if re.search("[A-Za-z]{2} [a-z]{2}", rest)] == []


def soup_of(path):
    return BeautifulSoup(path.read_text(encoding="utf-8"), "html.parser")


def test_every_page_leads_to_itself_in_each_language_and_there_is_one_runtime(site):
    names = [path.relative_to(site / "fr") for path in (site / "fr").rglob("*.html")]
    assert len(names) > 5
    for name in names:
        versions = [site / name, site / "fr" / name, site / "zh" / name]
        for path, language in zip(versions, ("en", "fr", "zh-CN"), strict=True):
            text = path.read_text(encoding="utf-8")
            links = re.findall(r'<a href="([^"]+)" lang="\w+" hreflang', text)
            assert [(path.parent / link).resolve() for link in links] == versions
            assert re.search(f'<html[^>]* lang="{language}"', text)
    assert list(site.rglob("live.js")) == [site / "runtime" / "live.js"]


@pytest.mark.parametrize("language", ["fr", "zh"])
@pytest.mark.parametrize("name", ["index.html", "search.html", LESSON])
def test_no_phrase_of_the_english_page_is_left(site, language, name):
    def phrases(path):
        soup = soup_of(path)
        for code in soup.select("script, style, pre, code, .math, a[href*='docs/']"):
            code.decompose()
        labels = (tag.get(key, "") for tag in soup() for key in ("title", "aria-label", "alt"))
        texts = [*soup.stripped_strings, *labels]
        return {text for text in texts if re.search("[A-Za-z]{2} [a-z]{2}", text)}

    assert_no_english(phrases(site / name) & phrases(site / language / name), language)


def test_a_card_has_its_time_and_a_page_carries_no_prose_for_python(site):
    for language in ("fr", "zh"):
        card = soup_of(site / language / "index.html").select_one(".ck-card")
        assert (
            said(language, "Start the first lesson") in soup_of(site / language / "index.html").text
        )
        assert "15" in card.select_one(".ck-facts").text and card.select_one(".ck-question").text
        words = json.loads(soup_of(site / language / LESSON).select_one("#ck-notebook").text)[
            "words"
        ]
        assert list(words) == [f"lessons/start_here/locale/{language}.po", f"locale/{language}.po"]
        assert not any(text.startswith("#") for part in words.values() for text in part)


def test_work_follows_a_student_who_switches_and_python_speaks_the_language(page, site):
    page.goto(f"{site.as_uri()}/{LESSON}")
    length, product = Box(page, "length"), Box(page, "first_dot_product")
    assert length.verdict(LENGTH) == "correct"
    english = {"fr": [], "zh": []}
    for language, name in [("fr", "Français"), ("zh", "中文")]:
        page.get_by_role("link", name=name).click()
        page.wait_for_url(f"**/{language}/{LESSON}*")
        assert python_state(page) == "ready" and length.text == LENGTH
        progress = said(language, "{count} of {total} solved", count=1, total=2)
        expect(page.locator(".ck-desk")).to_contain_text(progress, **WAIT)
        assert not length.root.locator(".ck-note").is_visible()  # "this cell has changed"
        verdict = product.check("first_dot_product = 10", said(language, "Check")).inner_text()
        assert verdict.startswith(said(language, "Not yet."))
        hint = product.ask(said(language, "Hint"))
        lab = page.locator(".ck-lab").nth(1)  # the first shows the mails' English words
        lab.get_by_role("button", name=said(language, "Start over")).click()
        page.wait_for_function("lab => !lab.labView.outbox.busy", arg=lab.element_handle())
        for text in (verdict, hint, lab.inner_text()):
            english[language] += re.findall(r".*\b(?:the|is|and|circles)\b.*", text)
    assert "半角" in product.check("x = （1）", said("zh", "Check")).inner_text()
    page.evaluate("async () => { await MathJax.startup.promise }")
    assert faults_of(page.locator("body"), MISSING_GLYPHS, RAW_TEX) == []

    with page.expect_download() as started:
        page.get_by_role("link", name=said("zh", "Download"), exact=True).click()
    saved = nbformat.read(started.value.path(), 4)
    assert "从这里开始" in saved.cells[0].source and "讲者备注" not in str(saved)
    assert any(cell.source.startswith(LENGTH) for cell in saved.cells)
    # Its docstring differs from this page's, and still a blank exercise is no answer.
    page.locator("input[type=file]").set_input_files(site / "fr/notebooks/00_start_here.ipynb")
    expect(page.locator(".ck-report")).to_contain_text("0", **WAIT)
    assert length.text == LENGTH
    for language, left in english.items():
        assert_no_english(left, language)


def test_the_switch_keeps_the_place_and_an_edit_does_not_choose_the_language(page, site):
    page.goto(f"{site.as_uri()}/fr/{LESSON}")
    first = page.locator(".ck-given .cm-content").first
    first.press("ControlOrMeta+End")
    page.keyboard.type("  # mine")
    length = Box(page, "length")
    length.root.evaluate("box => box.scrollIntoView({behavior: 'instant'})")
    page.get_by_role("link", name="中文").click()
    page.wait_for_url(f"**/zh/{LESSON}#*")
    assert python_state(page) == "ready"
    assert abs(length.root.bounding_box()["y"]) < 200 and page.evaluate("scrollY") > 1000
    with page.expect_download() as started:
        page.locator("a.ck-download").click()
    cell = next(c for c in nbformat.read(started.value.path(), 4).cells if "# mine" in c.source)
    assert re.findall(r'set_language\("(\w+)', cell.source) == ["zh"]


@pytest.mark.parametrize(
    ("language", "query", "page_name"),
    [
        ("fr", "régularisation", "glossary"),
        ("fr", "REGULARISATIONS", "glossary"),
        ("fr", "lecon", "glossary"),
        ("zh", "梯度", "glossary"),
        ("zh", "核", "glossary"),
        ("zh", "随机一致性", "glossary"),
        ("zh", "SVM间隔", "glossary"),
        ("zh", "SVM 梯度熊猫", None),
    ],
)
def test_search(page, site, language, query, page_name):
    page.goto((site / language / "search.html").as_uri())
    page.locator(".sidebar-search").fill(query)
    page.keyboard.press("Enter")
    expect(page.locator(".search-summary")).not_to_be_empty(**WAIT)
    found = page.locator("#search-results a").evaluate_all(
        "links => links.map((a) => a.href.split('#')[0])"
    )
    wanted = (site / language / "notebooks" / f"{page_name}.html").as_uri()
    assert wanted in found if page_name else found == []
    assert faults_of(page.locator("body"), MISSING_GLYPHS) == []


@pytest.mark.usefixtures("chromium_path")
def test_the_chinese_book_has_its_language_and_its_characters(site, tmp_path):
    def write():
        with speaking("zh"):
            write_book(lesson_paths()[:1], site / "zh" / "notebooks", tmp_path / "book.pdf")

    # In a thread, as this one may already hold the `browser` fixture's Playwright.
    with ThreadPoolExecutor() as pool:
        pool.submit(write).result()
    book = PdfReader(tmp_path / "book.pdf")
    assert (book.metadata.title, book.root_object["/Lang"]) == ("线性分类", "zh")
    # A character that no font has leaves no text.
    assert "点积" in unicodedata.normalize("NFKC", book.pages[1].extract_text())

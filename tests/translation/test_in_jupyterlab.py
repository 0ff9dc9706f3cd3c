"""`lab --lang` and `teach --lang`, from a fresh copy, on a machine with no Chinese font."""

import pytest
from jupyter_driver import LabDriver, jupyter_lab, run_all
from publish.page_checks import MISSING_GLYPHS, faults_of
from publish.slides_driver import check_slideshow, open_notes, present, teaching

from coursekit.language import say, speaking

# Two characters that both lack a glyph are drawn as the same box.
HAS_GLYPHS = """element => {
    const pen = new OffscreenCanvas(40, 40).getContext("2d");
    pen.font = `30px ${getComputedStyle(element).fontFamily}`;
    const drawn = (letter) => {
        pen.clearRect(0, 0, 40, 40);
        pen.fillText(letter, 0, 32);
        return pen.getImageData(0, 0, 40, 40).data.join();
    };
    return drawn("梯") != drawn("度");
}"""


@pytest.mark.parametrize(
    ("language", "menu", "entry", "verdict", "button"),
    [
        ("fr", "Exécution", "Exécuter toutes les cellules", "Sans réponse.", "Recommencer"),
        ("zh", "运行", "运行所有单元格", "尚未作答。", "重新开始"),
    ],
)
def test_menus_labs_and_feedback(browser, tmp_path, language, menu, entry, verdict, button):
    with jupyter_lab(tmp_path, ("coursekit", "lab", "--lang", language)) as url:
        page = browser.new_page(viewport={"width": 1300, "height": 2600})
        page.goto(url(""))
        run_all(page, menu, entry)
        page.locator(".ck-feedback").get_by_text(verdict).first.wait_for(timeout=120_000)
        lab = LabDriver(page.locator(".jp-CodeCell", has_text="labs.halfway(").locator(".ck-lab"))
        lab.press(button)
        if language == "zh":
            for place in (".lm-MenuBar", ".jp-RenderedMarkdown p", ".cm-line", ".ck-lab"):
                assert page.locator(place).first.evaluate(HAS_GLYPHS), place
        page.close()


def test_live_slides_and_speaker_view_in_chinese(browser, tmp_path):
    menu = "运行", "运行所有单元格"
    with teaching(browser, tmp_path, "00_start_here.ipynb", "--lang", "zh", menu=menu) as page:
        present(page)
        assert check_slideshow(page) == []
        page.keyboard.press("Home")
        notes = open_notes(page)
        notes.locator("main strong").first.wait_for()
        with speaking("zh"):
            assert notes.locator("aside > h2").inner_text() == say("Next") != "Next"
            assert page.get_by_title(say("Speaker notes (S)")).text_content() == say("Notes")
        assert faults_of(notes.locator("body"), MISSING_GLYPHS) == []

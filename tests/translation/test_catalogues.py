"""The shipped translations keep what must not change, and a stale one is never shown."""

import ast
import re
import tomllib
from pathlib import Path

import nbformat
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from coursekit import language as speech
from coursekit import set_language
from coursekit.language import SHARED_LOCALE, catalogue, columns, languages, say, wrap
from coursekit.language.prose import passages, translate_code
from coursekit.plots.render import render
from coursekit.plots.scene import Panel, Scene
from coursekit.tools.cli import main
from coursekit.tools.translation import catalogues, notebook
from coursekit.tools.translation.checks import faults, usual_length
from coursekit.tools.translation.sources import parts


@pytest.mark.parametrize("part", parts(), ids=lambda part: part.name)
def test_no_translation_changes_a_formula_number_name_link_or_placeholder(part):
    for language in languages()[1:]:
        assert [found for found in catalogues.findings(part, language) if found.fault] == []


@pytest.mark.parametrize("language", languages()[1:])
def test_no_translation_uses_a_rejected_term(language):
    table = tomllib.loads(Path(__file__).with_name("rejected_terms.toml").read_text("utf-8"))
    texts = [text for part in parts() for text in catalogue(part.catalogue_path(language)).values()]
    texts += [part.document.read_text("utf-8") for part in parts() if part.name == "glossary"]
    for rejected, better in table.get(language, {}).items():
        assert [text for text in texts if re.search(rejected, text, re.I)] == [], f"Write {better}"


@pytest.mark.parametrize("language", languages()[1:])
def test_translating_twice_changes_nothing(language):
    """A figure's labels pass through the catalogue more than once."""
    shared = catalogue(SHARED_LOCALE / f"{language}.po")
    for part in parts():
        words = shared | catalogue(part.catalogue_path(language))
        assert [text for text in words.values() if words.get(text, text) != text] == []


@pytest.mark.parametrize(
    ("english", "translation", "kind"),
    [
        (r"So $y\,x \le 0$.", r"Donc $y\,x < 0$.", "formula"),
        ("It makes 12 errors.", "Il fait 21 erreurs.", "number"),
        ("It is 0.5.", "C'est 0,5.", "number"),
        ("It has 166 million.", "它有 16.6 亿个。", "number"),
        ("It is −1.", "它是 1。", "number"),
        ("Call `train`.", "Appelez `entraîner`.", "code"),
        ("Set max_passes.", "Réglez max_passages.", "code name"),
        ("See [the map](00_start_here.ipynb).", "Voir [le plan](00_debut.ipynb).", "link"),
        ("Raise λ.", "Augmentez α.", "symbol"),
        ("## Summary", "Résumé", "Markdown mark"),
        ("**Note.** Read it.", "**注意。**请读。", "asterisks"),
        ("Try again.", "Try again.", "still English"),
        ("What the weights mean", "What the weights mean", "still English"),
        ("Look. It is the wrong side.", "请看。It is the wrong side.", "still English"),
        ("Look. It is the wrong side.", "Sieh hin. It is the wrong side.", "still English"),
        ("<summary>Answer</summary> No.", "<summary>Answer</summary> Non.", "still English"),
    ],
)
def test_each_kind_of_fault_is_found(english, translation, kind):
    assert any(kind in fault for fault in faults(english, translation, markdown=True))


@pytest.mark.parametrize(
    "text",
    [
        "Adam, α = 0.2",
        "weighted SVM",
        "Correct.",
        r"$$\text{the score of } x$$",
        "Call `fit(X, y) if it is not None`",
        'C. Nadeau, "Inference for the generalization error", *Machine Learning* 52',
    ],
)
def test_names_formulas_and_titles_may_stay_as_they_are(text):
    assert list(faults(text, text, markdown=True)) == []


TWO_SENTENCES = "The perceptron visits each example in turn. It stops after a pass with no mistake."


@pytest.mark.parametrize(
    "sentences",
    [
        [
            "Le perceptron visite chaque exemple tour à tour. ",
            "Il s'arrête après une passe sans erreur.",
        ],
        ["感知机依次访问每一个样本。", "如果一整轮都没有出错，它就停止。"],
        [
            "Das Perzeptron besucht jedes Beispiel der Reihe nach. ",
            "Es hält nach einem fehlerfreien Durchlauf.",
        ],
    ],
    ids=["fr", "zh", "de"],
)
def test_a_dropped_sentence_is_found_by_the_languages_own_length(sentences):
    whole = "".join(sentences)
    usual = usual_length({TWO_SENTENCES: whole})
    assert list(faults(TWO_SENTENCES, whole, False, usual)) == []
    assert "much shorter" in next(faults(TWO_SENTENCES, sentences[0], False, usual))
    long, lacking = ["\n\n".join([text] * 5) for text in (TWO_SENTENCES, whole)]
    assert any(faults(long, lacking.removesuffix(sentences[1]), True, usual))


def test_a_changed_placeholder_is_a_fault_and_is_not_used(monkeypatch):
    assert any("placeholder" in fault for fault in faults("{n} left", "reste {m}", False))
    monkeypatch.setitem(catalogue(SHARED_LOCALE / "fr.po"), "{n} left", "reste {m}")
    set_language("fr")
    assert say("{n} left", n=3) == "3 left"


def test_words_in_a_formula_and_the_order_of_fields_may_change():
    assert not list(faults(r"$\text{if } x$, 1,000", "$\\text{si } x$, 1\xa0000", markdown=True))
    assert not list(faults("{a} of {b}", "{b} 个中的 {a} 个", markdown=False))


def test_chinese_counts_millions_in_its_own_unit():
    assert not list(faults("It has 166 million.", "它有 1.66 亿个。", markdown=True))


def test_code_in_markdown_holds_no_prose_since_it_stays_english():
    texts = [source.text for part in parts() for source in part.sources()]
    blocks = re.findall(r"(?s)```python\n(.*?)```", "\n".join(texts))
    assert blocks and [passage.text for block in blocks for passage in passages(block)] == []


def test_a_passage_whose_english_changed_is_listed_and_shown_in_english(lesson_00, monkeypatch):
    monkeypatch.setattr(notebook, "parts", lambda: [lesson_00])
    lesson = nbformat.read(lesson_00.document, 4)
    before = notebook.in_language(lesson, "00_start_here.ipynb", "fr")
    other = next(n for n, c in enumerate(before.cells) if n and c.source != lesson.cells[n].source)
    changed = lesson.cells[0].source = lesson.cells[0].source.replace("simplest", "plainest")
    nbformat.write(lesson, lesson_00.document)
    for _ in ("before the update", "after it"):
        after = notebook.in_language(lesson, "00_start_here.ipynb", "fr")
        assert after.cells[0].source == changed
        assert after.cells[other].source == before.cells[other].source
        assert changed in [found.source.text for found in catalogues.findings(lesson_00, "fr")]
        catalogues.update(lesson_00, "fr")
    kept = catalogues.read(lesson_00, "fr")[changed]
    assert kept.fuzzy and kept.string == before.cells[0].source


def test_the_english_that_was_translated_outlasts_any_number_of_updates(lesson_00):
    lesson = nbformat.read(lesson_00.document, 4)
    first = lesson.cells[0].source = f'# A "title"\n\n{TWO_SENTENCES}  $\\theta$ {TWO_SENTENCES}\n'
    nbformat.write(lesson, lesson_00.document)
    catalogues.update(lesson_00, "fr")
    translations = catalogues.read(lesson_00, "fr")
    translations[first].string, translations[first].flags = "Le texte", set()
    catalogues.write(lesson_00, "fr", translations)
    for ending in ("", "", " Again.", ""):
        lesson.cells[0].source = changed = lesson.cells[0].source.replace("each", "every") + ending
        nbformat.write(lesson, lesson_00.document)
        catalogues.update(lesson_00, "fr")
        kept = catalogues.read(lesson_00, "fr")[changed]
        assert kept.fuzzy and (kept.previous_id, kept.string) == ([first], "Le texte")
    lines = lesson_00.catalogue_path("fr").read_text(encoding="utf-8").splitlines()
    previous = [line for line in lines if line.startswith(("#|", "# |"))]
    assert previous and all(re.fullmatch(r'#\| (msgid )?".*"', line) for line in previous)


def test_a_mail_in_a_code_cell_may_stay_english_and_a_comment_may_not(lesson_00):
    code = 'mail = "Click here for the money."  # This is the spam.'
    lesson = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(code)])
    nbformat.write(lesson, lesson_00.document)
    catalogue(lesson_00.catalogue_path("fr")).update((p.text, p.text) for p in passages(code))
    found = [fault for _, fault in catalogues.findings(lesson_00, "fr")]
    assert found == ["“This is the spam.” is still English"]


def test_the_strict_form_fails_on_one_stale_or_missing_passage(lesson_00, monkeypatch):
    monkeypatch.setattr("coursekit.tools.translation.sources.parts", lambda: [lesson_00])
    command = ["translations", "--lang", "fr"]

    def outcomes(*cells):
        nbformat.write(nbformat.v4.new_notebook(cells=list(cells)), lesson_00.document)
        return main(command), main([*command, "--strict"])

    known = nbformat.v4.new_markdown_cell(next(iter(catalogue(lesson_00.catalogue_path("fr")))))
    assert outcomes(known) == (0, 0)
    assert outcomes(known, nbformat.v4.new_markdown_cell("A new passage.")) == (0, 1)
    translations = catalogues.read(lesson_00, "fr")
    translations[known.source].flags.add("fuzzy")
    catalogues.write(lesson_00, "fr", translations)
    assert outcomes(known) == (0, 1)


def test_a_new_language_needs_only_its_po_files(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(speech, "SHARED_LOCALE", tmp_path)
    monkeypatch.setattr(speech, "_paths", {})
    monkeypatch.setattr("coursekit.tools.translation.sources.SHARED_LOCALE", tmp_path)
    assert main(["translations", "shared", "--lang", "de", "--update"]) == 0
    assert "shown in English" in capsys.readouterr().out
    path = tmp_path / "de.po"
    text = path.read_text(encoding="utf-8").replace(
        '"Reset"\nmsgstr ""', '"Reset"\nmsgstr "Zurück"'
    )
    path.write_text(text, encoding="utf-8")
    speech.loaded.pop(path)
    set_language("de")
    assert (say("Reset"), say("Play")) == ("Zurück", "Play")


def test_an_unknown_language_is_refused_with_the_choices():
    with pytest.raises(ValueError, match="en, fr, zh"):
        set_language("French")


CELL = '''def f(x):
    """Return the score."""
    return x["two words"]  # é is the last step


rng = rng_for(1, "homework 1, 1a")
print("θ errors:", f"{len('ab'):>3} of them", sep=" ")
'''


def test_only_the_prose_of_a_cell_is_offered():
    found = [passage.text for passage in passages(CELL.replace('["two words"]', ""))]
    assert found == [
        "Return the score.",
        "é is the last step",
        "θ errors:",
        "{len('ab'):>3} of them",
    ]


def test_one_word_is_offered_where_a_loop_prints_it_as_a_label():
    code = """fits = {"plain": 1}
options = {"solver": 2}
for name, fit in fits.items():
    print(name, fit)
for when, method in [("before", "svm")]:
    print(when, train(method, **options))
"""
    assert [passage.text for passage in passages(code)] == ["plain", "before"]


@settings(max_examples=150, derandomize=True, deadline=None)
@given(st.text("\"'\\\n\r#{}; é中", max_size=8))
def test_no_translation_can_change_what_code_does(noise):
    def structure(code):
        return [type(n) for n in ast.walk(ast.parse(code)) if not isinstance(n, ast.Constant)]

    assert structure(translate_code(CELL, lambda text: text + noise)) == structure(CELL)


@settings(max_examples=100, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(["梯度", "下降，", "（步长）", " 0.25 ", "结束。"]), min_size=1))
def test_chinese_wraps_without_spaces(pieces):
    text = "先" + "".join(pieces)
    lines = wrap(text, 14)
    assert "".join(lines).replace(" ", "") == text.replace(" ", "")
    assert all(columns(line) <= 14 and line[0] not in "，。）" for line in lines)
    assert sum(line.count("0.25") for line in lines) == text.count("0.25")


def test_a_chinese_readout_is_not_split_between_lines():
    readouts = {f"第{n}个很长的读数名称": "0.125" for n in range(6)}
    scene = Scene([Panel((0, 1), (0, 1))], "alt", readouts)
    lines = render(scene).figure.get_suptitle().split("\n")
    assert len(lines) == 3
    assert all(line.startswith("第") and line.endswith("0.125") for line in lines)

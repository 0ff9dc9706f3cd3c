"""Types, labels and identifiers."""

import numpy as np
import pandas as pd
import pytest

ROWS = 40
RANDOM = np.random.default_rng(0)
SIZE = RANDOM.normal(size=ROWS).round(2)
LABEL = ["yes", "no"] * (ROWS // 2)


def table(**columns):
    cycled = {name: np.resize(np.array(cells, object), ROWS) for name, cells in columns.items()}
    return pd.DataFrame(cycled).to_csv(index=False)


def said(data, words):
    return words in " ".join(data.notes)


@pytest.mark.parametrize(
    "marker",
    [
        "",
        "?",
        "NA",
        "<null>",
        "n/a",
        "NaN",
        "#DIV/0!",
        "-",
        "None",
        "NC",
        "n.d.",
        "#NOM?",
        "无",
        "未知",
        "缺失",
    ],
)
def test_missing_numbers(read_text, marker):
    data = read_text(table(size=[marker, *SIZE[1:]], label=LABEL))
    np.testing.assert_array_equal(data.X["size"], [np.nan, *SIZE[1:]])


@pytest.mark.parametrize("cell", ["1.2.3", "l.5", "about 3", "1_0", "5 cm", "inf", "-1e999"])
def test_one_bad_number_is_missing_and_located(read_text, cell):
    data = read_text(table(size=[*SIZE[:3], cell, *SIZE[4:]], label=LABEL))
    np.testing.assert_array_equal(data.X["size"], [*SIZE[:3], np.nan, *SIZE[4:]])
    assert said(data, "line 5")


def test_one_decimal_comma_does_not_make_thousands(read_text):
    data = read_text(table(size=["2,5", *(f"1.{100 + i}" for i in range(39))], label=LABEL))
    assert data.X["size"][:2].tolist() == [2.5, 1.1]


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["45%", "7.5 %"], [45, 7.5]),
        (["$1,200.50", "-$3"], [1200.5, -3]),
        (["3 kg", "4kg"], [3, 4]),
    ],
)
def test_units(read_text, cells, values):
    data = read_text(table(size=cells, label=LABEL))
    assert data.X["size"][:2].tolist() == values
    assert said(data, "without their")


@pytest.mark.parametrize(
    "cells",
    [
        ["2", "3", "4", "5more"],
        ["0", "1", "2", "3+"],
        ["1", "2+", "2", "2-", "3-"],
        ["1", "2", "3-"],
        [*map(str, range(8, 20)), "12+", "12-"],
        ["02116", "75011"],
        ["<5", "5", "6"],
        ["1st", "2nd", "3rd"],
        ["10-19", "20-29"],
        ["none", "half", "full"],
        ["NA", "EU", "AS"],
        ["AA", "Aa", "aa"],
        ["1 kg", "500 g"],
    ],
)
def test_categories_stay_as_written(read_text, cells):
    column = read_text(table(kind=cells, label=LABEL)).X["kind"]
    assert column.dtype == "category"
    assert column[: len(cells)].tolist() == cells


@pytest.mark.parametrize(
    "labels",
    [
        ["None", "Mild", "Severe"],
        ["NA", "EU", "AS"],
        ["NA", "Europe"],
        ["+", "-"],
        ["+1", "-1"],
        ["01", "02"],
        ["1.1", "1.10"],
        ["True", "False"],
        ["<b>", "=1+1", "$x$"],
        [2, 4],
        [-1, 1],
    ],
)
def test_labels_stay_as_written(read_text, labels):
    assert read_text(table(size=SIZE, label=labels)).y[: len(labels)].tolist() == labels


def test_one_number_in_several_spellings_is_one_class(read_text):
    assert set(read_text(table(size=SIZE, label=["1", "0", "1.0", "0", "1", "+1"])).y) == {0, 1}


@pytest.mark.parametrize("marker", ["", "?", "NA"])
def test_rows_without_a_label_are_counted(read_text, marker):
    data = read_text(table(size=SIZE, label=["yes", marker, *LABEL[2:]]))
    assert data.X["size"].tolist() == np.delete(SIZE, 1).tolist()
    assert said(data, "1 row without a label, on line 3")


@pytest.mark.parametrize(
    ("name", "cells"),
    [
        ("PassengerId", range(500, 540)),
        ("patient_id", [*range(34), 1, 2, 3, 4, 5, 6]),
        ("Sample code number", range(1000, 1280, 7)),
        ("anything", range(1, 41)),
        ("who", [f"person{i}" for i in range(ROWS)]),
        ("review", [f"It was good, on day {i}\nat least" for i in range(ROWS)]),
        ("seen", ["2024-01-31", "2024-02-01 10:30:00"]),
        ("seen", ["31/01/2024", "1 Feb 2024"]),
        ("blank", [""]),
    ],
)
def test_left_out_and_named(read_text, name, cells):
    data = read_text(table(**{name: cells}, size=SIZE, label=LABEL))
    assert list(data.X) == ["size"]
    assert any(note.startswith("Left out") and repr(name) in note for note in data.notes)


@pytest.mark.parametrize(
    ("name", "cells"),
    [
        ("age", range(20, 60)),
        ("salary", range(100_003, 140_003, 1000)),
        ("glycaemic index", range(30, 110, 2)),
        ("humid", range(30, 70)),
        ("visit date", [45300, 45311]),
        ("notes", ["late", "early"]),
        ("备注", ["迟到", "早退"]),
        ("region_id", [1, 2, 3]),
        ("time", np.arange(ROWS) / 2),
    ],
)
def test_unique_or_sorted_feature_is_kept(read_text, name, cells):
    assert name in read_text(table(**{name: cells}, size=SIZE, label=LABEL)).X


@pytest.mark.parametrize("target", ["Pet kind", " PET  KIND ", "pet_kind", 0, "0", -3, np.int64(0)])
def test_target_by_name_or_position(read_text, target):
    text = table(**{"Pet kind": ["cat", "dog"]}, size=SIZE, label=LABEL)
    assert read_text(text, target=target).target_name == "Pet kind"


@pytest.mark.parametrize(
    ("columns", "label"),
    [
        ({"size": SIZE, "Survived": [0, 1], "port": list("SCQ")}, "Survived"),
        ({"label": [0, 1], "size": SIZE, "smoker": LABEL}, "label"),
        ({"x": SIZE, "y": [1, 2, 3], "side": LABEL}, "side"),
        ({"id": range(ROWS), "diagnosis": list("MB"), "size": SIZE}, "diagnosis"),
        ({"size": SIZE, "smoker": LABEL, "ill": [0, 0, 1]}, "ill"),
        ({"size": SIZE, "ill": [0, 1], "id": range(ROWS)}, "ill"),
    ],
)
def test_label_is_found(read_text, columns, label):
    assert read_text(table(**columns)).target_name == label


@pytest.mark.parametrize(
    ("columns", "choices"),
    [
        ({"bird": list("abc"), "size": SIZE, "seen": [2007, 2008]}, "'bird' and 'seen'"),
        ({"species": list("abc"), "size": SIZE, "sex": list("mf")}, "'species' and 'sex'"),
        ({"party": list("dr"), "v1": list("yn"), "v2": list("nyy")}, "'party', 'v1' and 'v2'"),
        ({"size": SIZE, "label": [0, 1], "target": list("ab")}, "'label' and 'target'"),
        ({"size": SIZE, "river": [0, 1], "price": SIZE + 9}, "continuous.*'river'"),
    ],
)
def test_ambiguous_label_names_the_choices(read_text, columns, choices):
    with pytest.raises(ValueError, match=choices):
        read_text(table(**columns))

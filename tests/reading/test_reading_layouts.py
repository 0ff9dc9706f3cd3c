"""However a table is saved, it reads like the clean one."""

import csv
import io

import pandas as pd
import pytest

from coursekit.datasets.reading.delimited import text_rows

HEADER = "length,mass,colour,kind\n"
BODY = (
    "1.5,1200,red,cat\n-2.25,950,blue,dog\n3.5,30500,red,cat\n"
    "4.75,7,blue,dog\n0.5,64,red,dog\n6.5,810,blue,cat\n"
)
CLEAN = HEADER + BODY
X = pd.DataFrame(
    {
        "length": [1.5, -2.25, 3.5, 4.75, 0.5, 6.5],
        "mass": [1200, 950, 30500, 7, 64, 810],
        "colour": pd.Categorical(["red", "blue"] * 3),
    }
)
Y = ["cat", "dog", "cat", "dog", "dog", "cat"]
TABLE = X.assign(kind=Y)
EUROPEAN = CLEAN.replace(",", ";").replace(".", ",")

SAME = {
    "clean": CLEAN,
    "tabs": CLEAN.replace(",", "\t"),
    "aligned with spaces": TABLE.to_string(index=False),
    "printed with row numbers": TABLE.to_string(),
    "uneven tabs": CLEAN.replace(",", "\t").replace("\t950", "\t\t950"),
    "tabs that line up": CLEAN.replace(",", "\t\t").replace("\t30500\t", "30500"),
    "full-width commas": CLEAN.replace(",", "，"),
    "full-width commas and spaces": CLEAN.replace(",", "， "),
    "single quotation marks": CLEAN.replace("red", "'red'").replace("1200", "'1200'"),
    "decimal commas": EUROPEAN,
    "tabs and decimal commas": EUROPEAN.replace(";", "\t"),
    "spaces and decimal commas": "sep= \n" + EUROPEAN.replace(";", " "),
    "quoted decimal commas": TABLE.to_csv(index=False, decimal=","),
    "thousands points": EUROPEAN.replace("1200", "1.200").replace("30500", "30.500"),
    "thousands commas": CLEAN.replace("1200", '"1,200"').replace("30500", '"30,500"'),
    "thousands spaces": EUROPEAN.replace("30500", "30\u202f500"),
    "true minus": CLEAN.replace("-", "−"),
    "accountant's minus": CLEAN.replace("-2.25", "(2.25)"),
    "sep line": "sep=;\n" + EUROPEAN,
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "doubled CR": CLEAN.replace("\n", "\r\r\n"),
    "no last line break": CLEAN.rstrip(),
    "end-of-file mark": CLEAN + "\x1a",
    "stray spaces": CLEAN.replace(",", " , ").replace("\n", " \n"),
    "space after a quote": CLEAN.replace("red", '"red" '),
    "letter case": CLEAN.replace("64,red,dog", "64,Red,DOG."),
    "trailing commas": CLEAN.replace("\n", ",\n"),
    "trailing commas in rows": HEADER + BODY.replace("\n", ",\n"),
    "trailing comma in header": HEADER.replace("\n", ",\n") + BODY,
    "one trailing comma": CLEAN.replace("7,blue,dog", "7,blue,dog,,"),
    "empty rows": "\n" + CLEAN.replace("dog\n", "dog\n\n,,,\n  \n"),
    "title": "Pets of the year\n\n" + CLEAN,
    "title with commas": "Pets, large and small, 2024\n" + CLEAN,
    "title as wide as the table": "Pets, large, small, tame\n" + CLEAN,
    "padded title": "Pets,,,\nRows,6,,\n,,,\n" + CLEAN,
    "group headings": "size,size,looks,\n" + CLEAN,
    "units": HEADER + "(cm),(g),,\n" + BODY,
    "bare units": HEADER + "cm,g,text,word\n" + BODY,
    "types and roles": HEADER + "continuous,continuous,discrete,discrete\n,,,class\n" + BODY,
    "units and roles": HEADER + "cm,g,text,word\n,,,outcome\n" + BODY,
    "comments": "# made by hand, twice\n" + CLEAN.replace("4.75", "# checked\n4.75"),
    "commented header": "# " + CLEAN,
    "savetxt header": "# " + CLEAN.replace(",", " "),
    "total": CLEAN + "Total,33531,,\n",
    "subtotal": CLEAN.replace("4.75", "Subtotal,32650,,3\n4.75"),
    "sums": CLEAN + "14.5,33531,,Total\n",
    "footnote": CLEAN + "\nSource: our survey, 2024\n",
    "repeated header": CLEAN.replace("4.75", HEADER + "4.75"),
    "pandas index": TABLE.to_csv(),
    "pandas index twice": TABLE.reset_index(names="Unnamed: 0").to_csv(),
    "shuffled index": TABLE.set_axis([40, 7, 19, 3, 88, 21]).to_csv(),
    "R row names": TABLE.set_axis(list("uvwxyz")).to_csv(index_label=False, sep=" ", quoting=2),
    "Markdown": "```\n|"
    + (HEADER + "---,---,:---,---\n" + BODY).replace(",", "|").replace("\n", "|\n|")[:-1]
    + "```\n",
}


@pytest.mark.parametrize("name", SAME)
def test_same_as_the_clean_file(read_text, name):
    data = read_text(SAME[name])
    pd.testing.assert_frame_equal(data.X, X, check_categorical=False)
    assert (data.target_name, list(data.y)) == ("kind", Y)


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("title", "line 1 was skipped"),
        ("total", "line 8 was skipped"),
        ("repeated header", "repeated on line 5"),
        ("empty rows", "9 empty rows"),
        ("letter case", "'DOG.' as 'dog'"),
        ("thousands points", "'1.200' was read as 1200"),
        ("decimal commas", "semicolons"),
        ("single quotation marks", "Single quotation marks"),
    ],
)
def test_decisions_are_noted(read_text, name, words):
    assert words in " ".join(read_text(SAME[name]).notes)


@pytest.mark.parametrize(
    "text",
    [
        BODY,
        "A title\n" + BODY,
        "Pets, weighed\n" + BODY,
        BODY.replace(",", ";").replace(".", ","),
        BODY.replace(",", "  "),
        BODY.replace("1.5,1200", "?,?"),
        BODY.replace("1.5,", "oops,"),
        BODY.replace("1200,red,cat", "1200,green,fox"),
        "a,x,p\nb,y,q\na,y,p\nb,x,q\na,x,q\nb,y,p\n",
        "1,2,3,0\n2,5,1,1\n7,2,2,0\n3,3,9,1\n4,1,1,0\n6,6,2,1\n",
    ],
)
def test_first_row_of_a_headerless_file_is_data(read_text, text):
    assert read_text(text, target=-1).X.shape[0] == 6


@pytest.mark.parametrize(
    "header", ["0,1,2,3", "0,1,2,target", "2019,2020,2021,won", "1st,2nd,3rd,won", "a,b,c,d"]
)
def test_header_above_numbers(read_text, header):
    data = read_text(header + "\n" + "1.5,2,3,0\n2.5,5,1,1\n7.5,2.5,2.5,0\n3.5,3,9,1\n")
    assert [*data.X, data.target_name] == header.split(",")


def test_header_word_that_is_also_a_value(read_text):
    data = read_text("sky,windy,play\n" + "sun,windy,no\nrain,calm,yes\n" * 3)
    assert list(data.X) == ["sky", "windy"]


def test_details_above_a_table_of_two_columns(read_text):
    data = read_text("Room,B\nPlace,Lab\n\nheight,team\n" + "1.5,a\n1.7,b\n" * 3)
    assert [*data.X, data.target_name] == ["height", "team"]


def test_aligned_table_with_spaces_in_its_names(read_text):
    data = read_text("leaf length  leaf width  kind\n" + "1.5  2  red oak\n2  3  elm\n3  1  elm\n")
    assert (list(data.X), data.y[0]) == (["leaf length", "leaf width"], "red oak")


@pytest.mark.parametrize("words", ["rock 'n' roll", "l'eau", '6" nail'])
@pytest.mark.parametrize("separator", ",;\t")
def test_quotation_marks_inside_a_cell_are_text(read_text, separator, words):
    text = f"what,size,label\n{words},1.5,a\nplain,2,b\n{words},3,a\n{words},4,b\n"
    assert read_text(text.replace(",", separator)).X["what"].tolist().count(words) == 3


@pytest.mark.parametrize(
    "words", [['"tall', "big"], ['"tall', '5"'], ['"Big" Joe', "red oak"], ['"red oak', "an elm"]]
)
def test_quotation_mark_that_opens_nothing_between_tabs(read_text, words):
    rows = "".join(f"{i}.5\t{words[i % 2]}\t{'ab'[i % 2]}\n" for i in range(8))
    assert read_text("leaf size\twhat\tlabel\n" + rows).X["what"].tolist() == words * 4


def test_two_tabs_in_an_even_table_enclose_a_gap(read_text):
    data = read_text(CLEAN.replace(",", "\t").replace("950", ""))
    assert data.X["mass"].isna().tolist() == [False, True, False, False, False, False]


@pytest.mark.parametrize("separator", ",;\t")
@pytest.mark.parametrize("hint", [False, True])
@pytest.mark.parametrize("encoding", ["utf-8-sig", "cp1252", "utf-16"])
def test_text_rows_keeps_every_cell(separator, hint, encoding):
    rows = [["Class list"], [], ["id", "name", "note"], ["007", "Zoé Doe", "20,00"]]
    rows += [["8", "Doe, René", "two\nlines"], ["9", "Léa Roe", ""]]
    csv.writer(text := io.StringIO(), delimiter=separator).writerows(rows)
    assert text_rows((f"sep={separator}\r\n" * hint + text.getvalue()).encode(encoding)) == rows


def test_text_rows_of_one_column():
    assert text_rows(b"name\nAnn Doe\nBo Roe\n") == [["name"], ["Ann Doe"], ["Bo Roe"]]


def test_apostrophes_do_not_join_lines(read_text):
    data = read_text("size,what,label\n" + "1.5,'90s,a\n2.5,boys',b\n" * 4)
    assert data.X["what"].tolist() == ["'90s", "boys'"] * 4


@pytest.mark.parametrize(
    ("text", "separator"),
    [
        (CLEAN.replace(",", ",\t"), ","),
        (CLEAN.replace("red", "r;d").replace("blue", "b;e"), ","),
        (EUROPEAN.replace(";", " "), " "),
    ],
)
def test_mistaken_separator_is_refused_with_a_remedy_that_works(read_text, text, separator):
    with pytest.raises(ValueError, match="name it in a new first line"):
        read_text(text, target=-1)
    data = read_text(f"sep={separator}\n{text}")
    assert (data.X["length"].tolist(), list(data.y)) == (X["length"].tolist(), Y)


def test_stray_separators_do_not_become_part_of_the_labels(read_text):
    with pytest.raises(ValueError, match="'cat,,' on line 2"):
        read_text(CLEAN.replace(",", ";").replace("\n", ",,\n"))


@pytest.mark.parametrize("sign", "−€≥°×")
def test_one_late_sign_in_utf_8(read_text, sign):
    assert read_text(CLEAN + BODY * 30 + f"1.5,2,red,cat{sign}\n").y[-1] == f"cat{sign}"


def test_header_that_does_not_name_the_leading_label(read_text):
    data = read_text(
        "a,b\n" + "".join(f"{'sky' if i % 2 else 'path'},{i}.5,{i}.25\n" for i in range(8))
    )
    assert (list(data.X), data.y[0]) == (["a", "b"], "path")


def test_repeated_and_blank_names(read_text):
    data = read_text("a,a,,a (2),label\n1.5,2,3.5,4,x\n5.5,6,7.5,8,y\n")
    assert list(data.X) == ["a", "a (3)", "column 2", "a (2)"]
    assert data.X.iloc[1].tolist() == [5.5, 6, 7.5, 8]


def test_rows_that_start_with_a_hash_are_data(read_text):
    data = read_text(
        "#,ink,size,label\n" + "".join(f"{i},#f0{i % 2},2,{i % 2}\n" for i in range(6))
    )
    assert list(data.X) == ["ink", "size"]
    assert len(read_text("ink,size,label\n" + "#f00,1,a\n#0f0,2,b\n#N/A,3,a\n").y) == 3


@pytest.mark.parametrize(
    ("encoding", "header", "labels"),
    [
        *[
            (encoding, "größe,类别", ["是", "否"])
            for encoding in ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
        ],
        ("gbk", "密度,好瓜", ["是", "否"]),
        ("gbk", "x,label", ["男", "女"]),
        ("gbk", "x,label", ["好", "坏"]),
        ("gbk", "花瓣长度,品种", ["山鸢尾", "变色鸢尾"]),
        ("big5", "身高,類別", ["是", "否"]),
        ("big5", "x,label", ["男", "女"]),
        ("big5", "x,label", ["是", "否"]),
        ("big5", "花瓣長度,品種", ["山鳶尾", "變色鳶尾"]),
        ("cp1250", "délka,třída", ["žlutá", "černá"]),
        ("cp1251", "длина,класс", ["да", "нет"]),
        ("shift_jis", "長さ,種類", ["はい", "いいえ"]),
        ("cp949", "길이,종류", ["예", "아니요"]),
        ("cp1252", "größe,label", ["süß", "sauer"]),
        ("cp1252", "x,label", ["été", "hiver"]),
        ("cp1252", "x,label", ["sí", "no"]),
        *[("cp1252", "x,label", [word, "a"]) for word in ("Inès", "élève", "Anaïs", "août", "Ève")],
        ("cp1252", "prix €,label", ["l’un", "Ärger"]),
        ("cp1252", "m²,classificação", ["Ñandú", "ÉTÉ"]),
    ],
)
def test_short_file_in_any_encoding(read_text, encoding, header, labels):
    text = f"{header}\r\n" + "".join(f"{i}.5,{labels[i % 2]}\r\n" for i in range(4))
    data = read_text(text.encode(encoding))
    assert [*data.X, data.target_name] == header.split(",")
    assert list(data.y) == labels * 2


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be"])
def test_plain_letters_in_utf_16_without_a_byte_order_mark(read_text, encoding):
    text = "x,label\n" + "".join(f"{i}.5,{'ab'[i % 2]}\n" for i in range(40))
    assert list(read_text(text.encode(encoding)).y) == ["a", "b"] * 20


@pytest.mark.parametrize(
    ("encoding", "labels"),
    [
        ("cp1250", ["ř", "ž"]),
        ("shift_jis", ["はい", "いいえ"]),
        ("cp1251", ["да", "нет"]),
        ("cp1252", ["°C", "µg"]),
    ],
)
def test_given_encoding_wins(read_text, encoding, labels):
    raw = "x,label\n1.5,{}\n2.5,{}\n".format(*labels).encode(encoding)
    assert list(read_text(raw, encoding=encoding).y) == labels

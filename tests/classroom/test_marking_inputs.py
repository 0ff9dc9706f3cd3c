"""Class lists and the names of files, as Moodle and Canvas write them and as people save them."""

import json
import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays
from submissions import worksheet, write_csv, write_folder

from coursekit.tools.marking.inbox import files_in
from coursekit.tools.marking.lateness import days_in, read_rules
from coursekit.tools.marking.roster import read_roster
from coursekit.tools.marking.submissions import sort_out
from coursekit.tools.marking.wire import decode, encode

MOODLE_PEOPLE = [
    ["First name", "Last name", "ID number", "Email address", "Groups"],
    ["Élève", "Numéro Un", "007", "one@example.org", ""],
    ["Student", "Twin", "", "two@example.org", ""],
    ["Student", "Twin", "009", "three@example.org", ""],
]


def owners(tmp_path, roster, *names):
    uploads = files_in(write_folder(tmp_path / "in", dict.fromkeys(names, "")))
    known, unknown = sort_out(uploads, roster)
    return {id_: len(files) for id_, files in known.items()}, list(unknown)


def read_text(tmp_path, text):
    (tmp_path / "c.csv").write_text(text, encoding="utf-8")
    return read_roster(tmp_path / "c.csv")


@pytest.mark.parametrize(
    ("encoding", "delimiter"),
    [("utf-8", ","), ("utf-8-sig", ","), ("cp1252", ";"), ("utf-16", "\t")],
)
def test_a_list_reads_alike_however_it_was_saved(tmp_path, encoding, delimiter):
    roster = read_roster(write_csv(tmp_path / "c.csv", [*MOODLE_PEOPLE, []], encoding, delimiter))
    assert [student.id for student in roster.students] == ["007", "two@example.org", "009"]
    assert roster.students[0].name == "Élève Numéro Un"
    for typed in ("007", " One@Example.org", "one", "００７"):
        assert roster.with_id(typed) == roster.students[:1]


@pytest.mark.parametrize(
    ("encoding", "names"),
    [
        ("utf-8", ["Inès"]),
        ("utf-8", ["王伟"]),
        ("utf-8", ["Zoë O’Neil", "李娜", "Łukasz"]),
        ("cp1252", ["Inès"]),
        ("cp1252", ["Ömer"]),
        ("cp1252", ["José Núñez", "François Lefèvre"]),
        ("gbk", ["李娜"]),
    ],
)
def test_a_short_list_keeps_the_letters_of_its_names(tmp_path, encoding, names):
    rows = [["id", "name"], *([f"s{number}", name] for number, name in enumerate(names))]
    roster = read_roster(write_csv(tmp_path / "c.csv", rows, encoding))
    assert [student.name for student in roster.students] == names


def test_a_list_that_is_not_text_is_refused_with_the_remedy(tmp_path):
    (path := tmp_path / "c.xlsx").write_bytes(b"PK\x03\x04" + bytes(range(256)))
    with pytest.raises(ValueError, match="Save the class list as CSV"):
        read_roster(path)


@pytest.mark.parametrize(
    ("rows", "said"),
    [
        ([], "not a class list"),
        ([["Nom", "Note"], ["a", "1"]], "not a class list"),
        ([["id", "name"]], "lists no students"),
        ([["id", "name"], ["", "Student 01"]], "Student 01 has no ID"),
        ([["id"], ["2.0271E+11"]], "rounded the ID"),
        ([["id"], ["7"], ["7.0"]], "2 rows have the ID 7"),
        ([["Identifier", "Grade", "Maximum Grade"], ["Total", "", ""]], "was edited"),
        ([["id"], ["a1"], ["A1"]], "2 rows have the ID a1"),
    ],
)
def test_a_bad_list_is_refused_with_its_cause(tmp_path, rows, said):
    with pytest.raises(ValueError, match=said):
        read_roster(write_csv(tmp_path / "c.csv", rows))


@pytest.mark.parametrize("above", ["sep=,\n", "Class list,,\n,,\n", "Autumn; group 2\n\n"])
def test_lines_above_the_headings_are_passed_over(tmp_path, above):
    rows = "id,name,email\n1,Student 1,s1@example.org\n2,Student 2,s2@example.org\n"
    assert [student.id for student in read_text(tmp_path, above + rows).students] == ["1", "2"]


@pytest.mark.parametrize(
    ("text", "ids", "maximum", "lateness", "end"),
    [
        (
            "Identifiant,Nom complet,Adresse de courriel,Statut,Note,Note maximale,Modifiable,"
            "Dernière modification (travail remis),Dernière modification (note),Commentaires\n"
            'Participant12,Student 1,s1@example.org,Remis,,"20,00",Oui,-,-,\n',
            *(["s1@example.org"], "20,00", [""], 9),
        ),
        (
            "ID,Name,Login,ID-Nummer,E-Mail,Abteilung,Status,Bewertung,Bestwertung,Änderbar,"
            "Abgabe,Text,Geändert,Kommentar\n"
            'Teilnehmer/in7,A,a,71,a@example.org,X,Abgegeben - 2 Tage zu spät,"9,00","9,00",Ja,'
            '"Montag, 4. Januar 2027, 13:05",5,-,3\n'
            'Teilnehmer/in8,B,b,,b@example.org,Y,"Abgegeben - Verlängert bis: 5. Januar 2027, '
            '13:05","9,00","9,00",Ja,-,5,"Montag, 4. Januar 2027, 13:05",3\n',
            *(["71", "b"], "9,00", ["2 Tage zu spät", ""], 13),
        ),
        (
            "识别码,状态,成绩,最高成绩,可改,提交时间,评分时间\n"
            "参与者5,已提交 - 3 小时之后,,100.00,是,-,-\n",
            *(["参与者5"], "100.00", ["3 小时之后"], 7),
        ),
    ],
)
def test_moodles_worksheet_is_known_by_its_shape(tmp_path, text, ids, maximum, lateness, end):
    roster = read_text(tmp_path, text)
    assert [student.id for student in roster.students] == ids
    assert [student.lateness for student in roster.students] == lateness
    assert (roster.worksheet.maximum, roster.worksheet.end) == (maximum, end)


def test_a_plain_list_with_a_constant_number_is_no_worksheet(tmp_path):
    roster = read_text(tmp_path, "id,name,tutor,mark,year\ns1,A,-,,2\ns2,B,-,,2\n")
    assert (roster.kind, roster.students[1].id) == ("list", "s2")


@pytest.mark.parametrize("scale", ["Scale", "Barème"])
def test_a_worksheet_with_a_scale_is_refused(tmp_path, scale):
    headings = f"Identifier,Full name,Email address,Status,Grade,{scale},Can,Handed in,Marked\n"
    with pytest.raises(ValueError, match="scales"):
        read_text(tmp_path, headings + 'Participant 12,A,a@example.org,In,,"Fail\nPass",Yes,-,-\n')


@pytest.mark.parametrize(
    ("said", "days"),
    [
        ("", 0),
        ("1 day 12 hours late", 1.5),
        ("36 mins 0 secs late", 0.025),
        ("en retard de 2 jours 6 heures", 2.25),
        ("1 天 6 小时之后", 1.25),
        ("2 Tage 5 min zu spät", None),
        ("3 Stunden zu spät", None),
        ("late", None),
    ],
)
def test_lateness_is_counted_only_where_its_units_are_known(said, days):
    assert days_in(said) == pytest.approx(days)


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("percent_per_day = 10%", "line 1"),
        ("percent_per_day = -1", "from 0 to 100"),
        ("percent = 5", "percent is not percent_per_day"),
        ("[extension_days]\n008 = 1", "008 is not one student's ID"),
        ("[days_late]\n007 = 'two'", "from 0 to 100"),
    ],
)
def test_a_bad_file_of_penalties_is_refused(tmp_path, text, said):
    (tmp_path / "late.toml").write_text(text, encoding="utf-8")
    with pytest.raises(ValueError, match=said):
        read_rules(
            tmp_path / "late.toml", read_roster(write_csv(tmp_path / "c.csv", MOODLE_PEOPLE))
        )


def test_an_id_cannot_name_a_file_elsewhere(tmp_path):
    ids = ["../a", "..", "a/b", "a_b", "<a>"]
    roster = read_roster(write_csv(tmp_path / "c.csv", [["id"], *([id_] for id_ in ids)]))
    keys = {student.key for student in roster.students}
    assert len(keys) == 5
    assert all((tmp_path / key).resolve().parent == tmp_path.resolve() for key in keys)


def test_moodles_three_layouts_go_by_the_participants_number(tmp_path):
    roster = read_roster(worksheet(tmp_path / "c.csv", ["Student Twin"] * 3))
    assert owners(
        tmp_path,
        roster,
        "Student Twin_901_assignsubmission_file/s02.ipynb",
        "Student Twin_901_assignsubmission_file/.ipynb_checkpoints/s02-checkpoint.ipynb",
        "download_2030_01_02/Student Twin_902_assignsubmission_file_/homework_1.ipynb",
        "Participant_903_assignsubmission_file_homework_1.ipynb",
        "Student Gone_999_assignsubmission_file/s01.ipynb",
    ) == ({"s01": 1, "s02": 1, "s03": 1}, ["Student Gone_999_assignsubmission_file"])


def test_without_the_lms_numbers_a_name_serves_unless_it_is_shared(tmp_path):
    roster = read_roster(write_csv(tmp_path / "c.csv", MOODLE_PEOPLE))
    assert owners(
        tmp_path,
        roster,
        "Élève Numéro Un_5_assignsubmission_file/a.ipynb",
        "numérounélève_LATE_31_4000_a.ipynb",
        "Student Twin_6_assignsubmission_file/a.ipynb",
    ) == ({"007": 2}, ["Student Twin_6_assignsubmission_file"])


def test_in_a_plain_folder_the_outer_name_decides(tmp_path):
    roster = read_roster(write_csv(tmp_path / "c.csv", MOODLE_PEOPLE))
    names = ("007/009.ipynb", "Two@example.org.ipynb", "other/a.ipynb", "other/b.ipynb")
    assert owners(tmp_path, roster, *names) == ({"007": 1, "two@example.org": 1}, ["other"])


@given(arrays(st.sampled_from([bool, np.int64, np.float64]), array_shapes(min_dims=0, min_side=0)))
def test_an_array_leaves_a_submission_unchanged(array):
    back = decode(json.loads(json.dumps(encode(array))))
    np.testing.assert_array_equal(back, array, strict=True)


def test_other_values_leave_it_unchanged():
    value = [(1, "a", None), {2.5: {True}}, ..., math.inf, ["blank"], {frozenset([1])}]
    assert decode(json.loads(json.dumps(encode(value)))) == value

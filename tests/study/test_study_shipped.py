"""The shipped results must be whole, and must be what today's code computes."""

import json

import numpy as np
import pytest
from sklearn.svm import SVC

from coursekit import datasets, study
from coursekit.study import engine, protocol, storage
from coursekit.study.methods import BUILT_IN
from coursekit.study.protocol import Task

STALE = "The shipped results are stale. docs/contributor/lessons.md says how to remake them."
SAMPLE = [
    Task("spectfheart", 0.0, 0),
    Task("ecoli3", 0.03, 1),
    Task("haberman", 0.05, 2),
    Task("new-thyroid1", 0.05, 49),
]


@pytest.fixture(scope="module")
def shipped():
    return study.load()


def test_the_study_is_complete(shipped):
    assert len(shipped) == 10 * 50 * 3 * len(study.METHODS)
    assert shipped["PA"].notna().all()


def test_the_settings_are_todays_defaults():
    sets = {name: protocol.benchmark(name) for name in datasets.BENCHMARK}
    today = engine.plan(sets, BUILT_IN, protocol.PROTOCOL, protocol.REPEATS, list(protocol.NOISE))
    del today["coursekit"]
    recorded = storage.read_settings()
    assert {name: recorded[name] for name in today} == today, STALE


@pytest.mark.parametrize("task", SAMPLE, ids=lambda task: task.set)
def test_recomputed_rows_match(shipped, task):
    rows = shipped.set_index(storage.KEY).sort_index().loc[task]
    for row in protocol.run_task(task, BUILT_IN):
        old, message = rows.loc[row["method"]], f"{row['method']}: {STALE}"
        assert json.loads(row["parameters"]) == json.loads(old["parameters"]), message
        for name in ("A", "RA", "PA", "q", "untuned_PA", "validation_PA"):
            assert row[name] == pytest.approx(old[name], abs=2e-6), message
        # Another BLAS may move a borderline example under a candidate that was not chosen.
        new_grid, old_grid = (np.array(r["validation_grid"].split(), float) for r in (row, old))
        assert np.sum(np.abs(new_grid - old_grid) > 0.002) <= 2, message


def test_a_students_method_meets_the_shipped_rows_on_the_same_splits():
    twin = (SVC(kernel="precomputed"), BUILT_IN["SVM"].grid)
    options = {"sets": "haberman", "methods": [], "repeats": 2, "progress": False}
    mine = study.run(**options, noise=0.03, extra={"my SVM": twin})
    scores = study.scores(study.with_shipped(mine), noise=0.03)
    assert list(scores) == [*study.METHODS, "my SVM"]
    assert scores["my SVM"].tolist() == scores["SVM"].tolist() == mine["PA"].tolist()
    with pytest.raises(ValueError, match="run the other methods yourself"):
        study.with_shipped(mine.assign(noise=0.1))

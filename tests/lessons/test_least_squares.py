"""Lesson 02: the masking test against scikit-learn, and what the text says of its lab."""

import numpy as np
from sklearn.linear_model import RidgeClassifier
from sklearn.metrics import recall_score

from coursekit import datasets
from coursekit.datasets.samples import three_in_a_row
from coursekit.lessons.least_squares import build_it, labs


def test_the_shares_found_are_scikit_learns_recalls():
    penguins = datasets.load("penguins")
    bills, species = penguins.X[:, :2], penguins.y
    said = RidgeClassifier(alpha=1e-9).fit(bills, species).predict(bills)
    shares = build_it.shares_found(bills, species)
    assert np.allclose(shares, recall_score(species, said, average=None))
    assert shares.min() > 0.5  # the caption: each region holds most of one species


def test_the_middle_of_three_in_a_row_is_masked_and_its_score_is_nearly_a_third():
    features, classes = three_in_a_row()
    assert build_it.masked_classes(features, classes) == [False, True, False]
    W = build_it.fit_classes(features, classes)
    centres = np.array([features[classes == c].mean(axis=0) for c in range(3)])
    assert np.allclose(W[0, 1] + centres @ W[1:, 1], 1 / 3, atol=0.05)


def test_medium_birds_are_masked_and_chinstraps_only_overlap():
    lab = labs.masking_test()
    assert lab.scene.message == "Masked: medium."
    lab.controls["classes"].value = 1
    assert lab.scene.message == "No class is masked."
    assert float(lab.scene.readouts["Chinstrap found"]) < 0.1

"""Grids of options, and pools of fifty."""

import numpy as np
import pytest
from scipy import stats

import wekafusion
from wekafusion import report
from wekafusion.learners import resolve
from wekafusion.learners.grids import variants
from wekafusion.report.render import terminal

FIFTY = ["J48 -C {0.05,0.1,0.25,0.4,0.5} -M {1,2,5,10}", "IBk -K {1,3,5,7,9,11,15,21,31,101} {,-I,-F}"]


@pytest.mark.parametrize(
    ("spec", "expected"),
    [
        (
            "J48 -C {0.1, 0.2,0.1} -M 3",
            {"J48 -C 0.1": ("-C", "0.1", "-M", "3"), "J48 -C 0.2": ("-C", "0.2", "-M", "3")},
        ),
        ("tree=J48 -A {-U,}", {"tree -U": ("-A", "-U"), "tree": ("-A",)}),
        ([("knn", "IBk -K {1,3}")], {"knn -K 1": ("-K", "1"), "knn -K 3": ("-K", "3")}),
        ('SMO -K ".RBFKernel -G {1,2}"', {f"SMO -G {g}": ("-K", f".RBFKernel -G {g}") for g in (1, 2)}),
    ],
)
def test_braces_give_a_learner_for_each_combination_named_by_what_varies(spec, expected):
    assert {learner.name: learner.options for learner in resolve(spec)} == expected


@pytest.mark.parametrize("command", ["Filter -E x{1,2}", "Filter -E {a}", "Filter -E {1,2}x", "J48 -C {0.1,"])
def test_other_braces_are_left_to_weka(command):
    assert list(variants(command)) == [(command, "")]


@pytest.mark.parametrize(("spec", "message"), [("J48" + " -M {1,2}" * 40, "limit is 1,000"), ("J48 -M {1,x}", "-M x")])
def test_a_wrong_grid_is_refused(spec, message):
    with pytest.raises(wekafusion.InputError, match=message):
        resolve(spec)


@pytest.fixture(scope="module")
def results(arff):
    data = [arff / "iris.arff", arff / "labor.arff"]
    return wekafusion.compare(data, FIFTY, "vote,vote-tukey,vote-hsu,vote-scott-knott,auto", folds=4, share_folds=True)


def test_the_groups_agree_with_scipy(results):
    names, tukey = results.selection("tukey", "iris")
    errors = results.inner_errors.filter(like="inner_").to_numpy()[:50]
    means, best = errors.mean(axis=1), errors.mean(axis=1).argmin()
    margin = stats.studentized_range.isf(0.05, 50, 100) * np.sqrt(errors.var(axis=1, ddof=1).mean() / 3)
    assert len(set(names)) == 50 and 1 < tukey.selected.sum() < 50
    assert tukey.selected.tolist() == (means - means[best] < margin).tolist()

    others = np.delete(errors, best, axis=0)
    hsu = results.selection("hsu", "iris")[1]
    mean_square = errors.var(axis=1, ddof=1).mean()
    t = (hsu.threshold - means[best]) / np.sqrt(2 * mean_square / 3)
    largest = stats.multivariate_t(shape=(np.eye(len(others)) + 1) / 2, df=100)
    assert largest.cdf(np.full(len(others), t), maxpts=20_000, random_state=1) == pytest.approx(0.95, abs=0.003)


def test_the_terminal_shows_every_learners_average_and_only_the_best_in_detail(results):
    document = report.build(results)
    averages = results.across_datasets().geometric_mean[list(results.settings["learners"])].sort_values(kind="stable")
    tables = {
        block.name: set(block.frame.iloc[:, 0])
        for section in document.at("terminal").sections
        for block in section.blocks
        if isinstance(block, report.Table)
    }
    assert tables["overall"] == set(document["means"].frame.method) >= set(averages.index)
    assert tables["means"] == tables["wins-and-losses"] == {*results.settings["methods"], *averages.index[:10]}
    text = terminal.render(document)
    assert "The 40 learners with the worst averages are left out" in " ".join(text.split())
    assert max(map(len, text.splitlines())) <= 80

"""What can be concluded from an Analysis, in plain words."""

import math
from collections.abc import Sequence

import pandas as pd

from wekafusion.data.wording import counted
from wekafusion.experiment.analysis import BETTER, UNDECIDED, UNTESTED, WORSE, Analysis
from wekafusion.experiment.view import T_TESTS

_MOST_NAMES = 5


def verdict(analysis: Analysis) -> str:
    label, datasets = analysis.measure.label, list(analysis.scores)
    if not any(each.defined.any() for each in analysis.scores.values()):
        return f"Nothing can be concluded: {label} is not defined in any fold, since each holds too few classes."
    if len(analysis.entries) == 1:
        return f"Nothing can be concluded about which is better: only {analysis.reference} was run."
    sentences = _one_dataset(analysis, datasets[0]) if len(datasets) == 1 else _many_datasets(analysis)
    if analysis.view.test == "plain":
        sentences.append("The plain t-test ignores that training sets overlap, and finds too many differences.")
    return " ".join(sentences)


def joined(names: Sequence[str]) -> str:
    if len(names) > _MOST_NAMES:
        names = [*names[: _MOST_NAMES - 1], f"{len(names) - _MOST_NAMES + 1} others"]
    return " and ".join(filter(None, [", ".join(names[:-1]), names[-1]]))


def _one_dataset(analysis: Analysis, dataset: str) -> list[str]:
    table = analysis.within.set_index("method")
    if table.p.isna().all():
        reason = (
            f"{analysis.reference} or all that it could be compared with failed in some folds"
            if table.failed.any()
            else f"{analysis.measure.label} is defined in only one fold"
        )
        return [f"Nothing can be concluded on {dataset}: {reason}."]
    sentences = [_findings(analysis, table, f"on {dataset}", T_TESTS[analysis.view.test])]
    best = analysis.best(analysis.means.iloc[0])
    if (table.outcome[best] == UNDECIDED).all():
        sentences.append(f"{joined(best)} {'has' if len(best) == 1 else 'have'} the best mean, but that may be chance.")
    return [*sentences, *_untested(table)]


def _many_datasets(analysis: Analysis) -> list[str]:
    table = analysis.across
    tests, most = table.p.count(), table.datasets[table.p.notna()].max()
    # Even a win on every data set has a two-sided p of 2 / 2^n, which Holm multiplies by the number of tests.
    needed = math.ceil(math.log2(2 * max(tests, 1) / analysis.alpha))
    if not tests:
        overall = (
            f"Nothing can be concluded across data sets: no two have results for {analysis.reference} and another."
        )
    elif most < needed:
        overall = (
            f"Nothing can be concluded across data sets about differences from {analysis.reference}: with "
            f"{counted(tests, 'comparison')}, Wilcoxon's test needs at least {needed} data sets, and there are {most}."
        )
    else:
        overall = _findings(analysis, table, f"across the {most} data sets", "Wilcoxon's test")
    better, worse, count = table.significant_wins.sum(), table.significant_losses.sum(), analysis.within.p.count()
    within = f"Within data sets, no comparison with {analysis.reference} is significant."
    if better or worse:
        within = (
            f"Within data sets, {analysis.reference} is significantly worse in {better} and significantly better in "
            f"{worse} of {counted(count, 'comparison')}."
        )
    return [overall, *([within] if count else []), *(_untested(table) if tests else [])]


def _findings(analysis: Analysis, table: pd.DataFrame, where: str, test: str) -> str:
    better, worse, undecided = (list(table.index[table.outcome == each]) for each in (BETTER, WORSE, UNDECIDED))
    reference, label = analysis.reference, analysis.measure.label
    how = f"({test}{' with Holm correction' if table.p.count() > 1 else ''}, alpha {analysis.alpha:g})"
    if not better and not worse:
        who = f"{undecided[0]} does not differ" if len(undecided) == 1 else f"none of {len(undecided)} others differs"
        return (
            f"Nothing can be concluded {where}: {who} significantly from {reference} in {label} {how}. "
            "That does not show that they are equal."
        )
    text = f"{where[0].upper()}{where[1:]}, {_subject(better)} significantly better than {reference} in {label}"
    text += f", and {_subject(worse)} significantly worse {how}."
    if undecided:
        rest = undecided[0] if len(undecided) == 1 else f"The other {len(undecided)}"
        text += f" {rest} cannot be told apart from {reference}."
    return text


def _untested(table: pd.DataFrame) -> list[str]:
    names = list(table.index[table.outcome == UNTESTED])
    return [f"{_subject(names)} not tested, because of failed fits."] if names else []


def _subject(names: Sequence[str]) -> str:
    return f"{joined(names)} {'is' if len(names) == 1 else 'are'}" if names else "nothing is"

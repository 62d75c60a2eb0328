"""Sequential combining written out on arrays, with no engine, as a second opinion."""

import numpy as np
from sklearn.base import clone

from wekafusion.learners import resolve

MEMBERS = {learner.name: learner.estimator for learner in resolve("sequential")}


def combined(train, labels, test):
    answers = np.sort([clone(member).fit(train, labels).predict_proba(test) for member in MEMBERS.values()], axis=0)
    mean = answers.mean(axis=0)
    rules = [mean, answers[0], answers[-1], answers[2], answers[1:-1].mean(axis=0), answers.prod(axis=0)]
    rules = [np.where(scores.any(axis=1, keepdims=True), scores, mean) for scores in rules]
    return np.mean([scores / scores.sum(axis=1, keepdims=True) for scores in rules], axis=0)[:, :-1].round(9)


def stages(X, y, train, test, folds=None):
    """The training and test features at step 0, 1, ... Without folds, by resubstitution."""
    now = X
    while True:
        yield now[train], now[test]
        columns = np.zeros((len(X), y.max()))
        for fitted, answered in [*(folds or [(train, train)]), (train, test)]:
            columns[answered] = combined(now[fitted], y[fitted], now[answered])
        now = np.hstack([X, columns])


def answer(final, stage, labels):
    return clone(MEMBERS[final]).fit(stage[0], labels).predict_proba(stage[1])


def while_falling(errors):
    seen = []
    for error in errors:
        seen.append(error)
        if len(seen) > 1 and seen[-1] >= seen[-2]:
            break
    return seen


def nested_errors(final, X, y, folds):
    """The cross-validated error at each step, each fold from a chain that has not seen it."""
    chains = []
    for train, test in folds:
        within = [(train[~np.isin(train, other)], other) for _, other in folds if other is not test]
        chains.append(stages(X, y, train, test, within))
    while True:
        wrong = [
            answer(final, next(chain), y[train]).argmax(axis=1) != y[test]
            for chain, (train, test) in zip(chains, folds, strict=True)
        ]
        yield np.concatenate(wrong).mean()

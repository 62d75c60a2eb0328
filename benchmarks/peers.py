"""The same comparison done without wekafusion's engine, as well as each peer can do it. run.py starts this.

    python benchmarks/peers.py in-turn|spread FILE.arff LEARNERS REPEATS
    python benchmarks/peers.py scikit-learn|ours-on-scikit-learn FILE.arff

Each prints the number of wrong predictions of every scheme, as JSON.
"""

import json
import sys
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

FOLDS = 10
CORES = 2


def weka(path: str, learners: str, repeats: int, spread: bool) -> Counter[str]:
    """WEKA cross-validates Stacking, MultiScheme, Vote and each learner, all in one JVM with the flags that we use.

    In turn, only Stacking uses both cores. Spread, each fold of each scheme is a task for either core, longest first.
    """
    from wekafusion import jvm
    from wekafusion.learners import STACKING_META, resolve

    java = jvm.jclass
    commands = {learner.name: learner.description for learner in resolve(learners)}
    members = " ".join(f'-B "{command}"' for command in commands.values())
    meta = f'-M "{STACKING_META.description}" -num-slots {1 if spread else CORES}'
    schemes = {
        "stacking": f"weka.classifiers.meta.Stacking -X {FOLDS} {meta} {members}",
        "MultiScheme": f"weka.classifiers.meta.MultiScheme -X {FOLDS} {members}",
        "vote": f"weka.classifiers.meta.Vote {members}",
        **dict(reversed(commands.items())),
    }
    data = java("weka.core.Instances")(java("java.io.BufferedReader")(java("java.io.FileReader")(path)))
    data.setClassIndex(data.numAttributes() - 1)

    def evaluate(name: str, run) -> tuple[str, float]:
        classname, *options = java("weka.core.Utils").splitOptions(schemes[name])
        evaluation = java("weka.classifiers.Evaluation")(data)
        run(evaluation, java("weka.classifiers.AbstractClassifier").forName(classname, options))
        return name, evaluation.incorrect() + evaluation.unclassified()

    def whole(seed: int):
        return lambda evaluation, scheme: evaluation.crossValidateModel(
            scheme, data, FOLDS, java("java.util.Random")(seed)
        )

    def folds(seed: int):
        rows, random = java("weka.core.Instances")(data), java("java.util.Random")(seed)
        rows.randomize(random)
        rows.stratify(FOLDS)
        for fold in range(FOLDS):
            pair = rows.trainCV(FOLDS, fold, random), rows.testCV(FOLDS, fold)

            def run(evaluation, scheme, pair=pair) -> None:
                scheme.buildClassifier(pair[0])
                evaluation.evaluateModel(scheme, pair[1])

            yield run

    seeds = range(1, repeats + 1)
    runs = [run for seed in seeds for run in folds(seed)] if spread else [whole(seed) for seed in seeds]
    wrong: Counter[str] = Counter()
    with ThreadPoolExecutor(CORES if spread else 1) as threads:
        for name, count in threads.map(lambda task: evaluate(*task), [(name, run) for name in schemes for run in runs]):
            wrong[name] += round(count)
    return wrong


def scikit_pool() -> list:
    from sklearn.ensemble import ExtraTreesClassifier, RandomForestClassifier
    from sklearn.linear_model import LogisticRegression
    from sklearn.naive_bayes import GaussianNB
    from sklearn.neighbors import KNeighborsClassifier
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import StandardScaler

    return [
        ("forest", RandomForestClassifier(random_state=1)),
        ("extra", ExtraTreesClassifier(random_state=1)),
        ("logistic", make_pipeline(StandardScaler(), LogisticRegression())),
        ("neighbours", make_pipeline(StandardScaler(), KNeighborsClassifier())),
        ("bayes", GaussianNB()),
    ]


def scikit_learn(path: str) -> Counter[str]:
    """Stacking, soft voting and a best-of search, each cross-validated on our outer folds with n_jobs=2."""
    from sklearn.ensemble import StackingClassifier, VotingClassifier
    from sklearn.linear_model import LogisticRegression
    from sklearn.model_selection import GridSearchCV, cross_val_predict
    from sklearn.pipeline import Pipeline

    from wekafusion import folds, load

    data, pool = load(path), scikit_pool()
    plan = [(split.train, split.test) for split in folds.cross_validation(data.labels, FOLDS, 1)]
    schemes = {
        "StackingClassifier": StackingClassifier(pool, LogisticRegression(), cv=FOLDS),
        "vote": VotingClassifier(pool, voting="soft"),
        "best-of": GridSearchCV(Pipeline([("it", pool[0][1])]), {"it": [each for _, each in pool]}, cv=FOLDS),
    }
    features = data.values[:, :-1]
    return Counter(
        {
            name: int((cross_val_predict(scheme, features, data.labels, cv=plan, n_jobs=CORES) != data.labels).sum())
            for name, scheme in schemes.items()
        }
    )


def wrong_predictions(errors) -> Counter[str]:
    return Counter((errors.error * errors.test_rows).groupby(errors.method).sum().round().astype(int).to_dict())


def main() -> None:
    mode, path, *rest = sys.argv[1:]
    if mode == "scikit-learn":
        wrong = scikit_learn(path)
    elif mode == "ours-on-scikit-learn":
        from wekafusion import compare

        wrong = wrong_predictions(compare(Path(path), scikit_pool(), "stacking,vote,select-best", jobs=CORES).errors)
    else:
        wrong = weka(path, rest[0], int(rest[1]), spread=mode == "spread")
    print(json.dumps(wrong))


if __name__ == "__main__":
    main()

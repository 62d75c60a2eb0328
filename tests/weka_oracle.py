"""WEKA doing the whole job by itself, from its own reading of the file."""

import numpy as np

from wekafusion import jvm


def read(path, class_index=None):
    instances = jvm.jclass("weka.core.Instances")(jvm.jclass("java.io.StringReader")(path.read_text()))
    instances.setClassIndex(instances.numAttributes() - 1 if class_index is None else class_index)
    return instances


def classifier(command):
    name, *options = jvm.jclass("weka.core.Utils").splitOptions(command)
    return jvm.jclass("weka.classifiers.AbstractClassifier").forName(name, options)


def ensemble(name, commands, options=""):
    return f"weka.classifiers.meta.{name} {options} " + " ".join(f'-B "{command}"' for command in commands)


def stacking(commands, inner_folds=10):
    meta = "weka.classifiers.meta.ClassificationViaRegression -W weka.classifiers.trees.M5P"
    return ensemble("Stacking", commands, f'-X {inner_folds} -M "{meta}"')


def evaluate(command, instances, folds, seed):
    evaluation = jvm.jclass("weka.classifiers.Evaluation")(instances)
    evaluation.crossValidateModel(classifier(command), instances, folds, jvm.jclass("java.util.Random")(seed))
    return evaluation


def splits(rows_with_labels, folds, seed):
    """WEKA's training and test rows for each fold, as row numbers."""
    values = np.column_stack([np.arange(len(rows_with_labels)), rows_with_labels])
    instances = jvm.to_header(
        [("row", None), ("class", [str(label) for label in range(int(values[:, 1].max()) + 1)])], 1
    )
    for row in jvm.to_rows(values, np.ones(len(values))):
        instances.add(row)
    random = jvm.jclass("java.util.Random")(seed)
    instances.randomize(random)
    instances.stratify(folds)

    def numbers(part):
        return np.array(part.attributeToDoubleArray(0)).astype(int)

    return [(numbers(instances.trainCV(folds, i, random)), numbers(instances.testCV(folds, i))) for i in range(folds)]


def probabilities(command, instances, folds, seed):
    """The predictions of Evaluation.crossValidateModel, put back in the file's order."""
    predictions = np.array(
        [np.array(each.distribution()) for each in evaluate(command, instances, folds, seed).predictions()]
    )
    labels = np.array(instances.attributeToDoubleArray(instances.classIndex()))
    order = np.concatenate([test for _, test in splits(labels, folds, seed)])
    return predictions[np.argsort(order)]

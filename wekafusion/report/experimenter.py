"""The per-fold figures as an ARFF file for the Analyse tab of WEKA's Experimenter, under WEKA's own column names."""

import numpy as np
import pandas as pd

from wekafusion.data.arff_writer import to_arff
from wekafusion.data.table import Field, Table
from wekafusion.experiment import Results
from wekafusion.experiment.view import MEASURES

_NAMES = {
    "error": "Error_rate",
    "balanced_accuracy": "Balanced_accuracy",
    "auc": "Weighted_avg_area_under_ROC",
    "log_loss": "Log_loss",
    "brier": "Brier_score",
    "kappa": "Kappa_statistic",
    "cpu_seconds": "CPU_seconds",
    "members": "Members",
}


def arff(results: Results) -> str:
    """A value that the report does not compare is missing, or WEKA would average what is left without a word."""
    parts = []
    analyses = {measure: results.analysis(measure) for measure in MEASURES}
    entries = analyses["error"].entries
    for dataset, each in analyses["error"].scores.items():
        part = pd.DataFrame({"method": entries}).merge(each.folds, how="cross").assign(dataset=dataset)
        for measure, analysis in analyses.items():
            scores = analysis.scores[dataset]
            values = np.full(scores.values.shape, np.nan)
            values[:, scores.defined] = scores.comparable
            part[measure] = values.ravel()
        parts.append(part)
    rows = pd.concat(parts)

    commands = results.settings["learners"] | results.settings["against"]
    keys = {
        "Key_Dataset": rows.dataset,
        "Key_Run": rows.repetition,
        "Key_Fold": rows.fold,
        "Key_Scheme": rows.method,
        "Key_Scheme_options": rows.method.map(lambda name: commands.get(name, "")),
        "Key_Scheme_version_ID": [results.run["software"]["wekafusion"]] * len(rows),
    }
    numbers = {
        "Number_of_training_instances": rows.train_rows,
        "Number_of_testing_instances": rows.test_rows,
        "Percent_correct": 100 - 100 * rows.error,
        "Percent_incorrect": 100 * rows.error,
        **{_NAMES[measure]: rows[measure] for measure in MEASURES},
    }
    fields = []
    for name, column in keys.items():
        codes, labels = pd.factorize(pd.Series(column))
        fields.append(Field(name, "nominal", codes.astype(np.float64), tuple(map(str, labels))))
    fields += [Field(name, "numeric", column.to_numpy(dtype=np.float64)) for name, column in numbers.items()]
    return to_arff(Table("InstanceResultListener", "the results", tuple(fields), np.ones(len(rows))))

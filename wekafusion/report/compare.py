"""The report of a comparison."""

import re
import shlex
from collections.abc import Mapping
from functools import partial

from wekafusion.data.wording import counted
from wekafusion.experiment import Results
from wekafusion.experiment.analysis import Analysis
from wekafusion.experiment.verdict import verdict
from wekafusion.experiment.view import View
from wekafusion.learners.pools import PAPER, named
from wekafusion.report import across, experimenter, groups, provenance, within
from wekafusion.report.document import Block, Code, Document, Paragraph, Section


def document(results: Results, view: View) -> Document:
    analysis = results.analysis(view.measure, view.test, view.reference)
    datasets = results.datasets
    sections = [
        Section("What was run", [*_overview(results, analysis), *provenance.failures(results)]),
        *([across.section(analysis)] if len(datasets) > 1 else []),
        within.section(results, analysis),
        groups.section(results),
        across.cost_section(results, analysis),
        provenance.section(results, *(_command(results) if results.run["kind"] == "compare" else [])),
    ]
    title = f"Comparison on {datasets[0] if len(datasets) == 1 else f'{len(datasets)} data sets'}"
    return Document(title, verdict(analysis), sections, {"results.arff": partial(experimenter.arff, results)})


def _overview(results: Results, analysis: Analysis) -> list[Block]:
    settings = results.settings
    described = [
        f"{name}: {facts['rows']:,} rows, {facts['classes']} classes in the column {facts['class']!r}."
        for name, facts in results.run["datasets"].items()
    ]
    covered = provenance.coverage(results) if len(described) > 1 else counted(len(results.pairs), "repetition")
    text = f"{settings['folds']}-fold cross-validation from seed {settings['seed']}: {covered}."
    if settings["share_folds"]:
        text += " The other outer folds served as inner folds."
    if "criterion" in settings:
        text += f" Selection and weights followed the {results.criterion.label}."
    if len(described) == 1:
        blocks: list[Block] = [Paragraph(described[0]), Paragraph(text)]
    else:
        classes: dict[str, list[str]] = {}
        for name, facts in results.run["datasets"].items():
            classes.setdefault(facts["class"], []).append(name)
        columns = "; ".join(f"{column!r} in {', '.join(names)}" for column, names in classes.items())
        blocks = [Paragraph(text), Paragraph(f"The class column is {columns}.", only="terminal")]
    undefined = [
        f"{(~each.defined).sum()} of {len(each.defined)} on {name}"
        for name, each in analysis.scores.items()
        if not each.defined.all()
    ]
    if undefined:
        label = analysis.measure.label
        blocks.append(Paragraph(f"Folds in which {label} is not defined are left out for all: {'; '.join(undefined)}."))
    return blocks


def _command(results: Results) -> list[Block]:
    """The command that repeats the run, if every learner can be given on a command line."""
    settings = results.settings
    pool, rivals = _specs(settings["learners"]), _specs(settings["against"])
    if pool is None or rivals is None:
        return []
    paper = [learner.name for learner in PAPER]
    listed = next((place for place, spec in enumerate(pool) if spec not in settings["learners"]), len(pool)) or 1
    classes = {facts["class"] for facts in results.run["datasets"].values()}
    options = [
        *([("--class", *classes)] if len(classes) == 1 else []),
        ("--learners", "paper" if pool[:listed] == paper else ",".join(pool[:listed])),
        *(("--add", spec) for spec in pool[listed:]),
        ("--methods", ",".join(settings["methods"])),
        *(("--against", spec) for spec in rivals),
    ]
    numbers = ("folds", *([] if settings["share_folds"] else ["inner_folds"]), "repeats", "seed", "alpha")
    last = [f"--{name.replace('_', '-')} {settings[name]}" for name in numbers]
    last += [f"--criterion {results.criterion.name}"] if "criterion" in settings else []
    last += ["--share-folds"] if settings["share_folds"] else []
    lines = ["wekafusion compare DATA", *map(shlex.join, options), " ".join(last)]
    return [
        Paragraph("To repeat the run, put the data files in place of DATA:", only="files"),
        Code(" \\\n  ".join(lines), only="files"),
    ]


def _specs(learners: Mapping[str, str]) -> list[str] | None:
    specs = []
    for name, command in learners.items():
        classname = command.partition(" ")[0]
        if (known := named(name)) and (known.name, known.description) == (name, command):
            specs.append(name)
        elif not re.fullmatch(r"[\w$]+(\.[\w$]+)+", classname):
            return None
        else:
            renamed = re.fullmatch(r"[^\s=,]+", name) and name != classname.rpartition(".")[2]
            specs.append(f"{name}={command}" if renamed else command)
    return specs

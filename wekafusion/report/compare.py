"""The report of a comparison."""

from wekafusion.experiment import Results
from wekafusion.experiment.view import View
from wekafusion.report import provenance
from wekafusion.report.document import Document, Section, Table


def document(results: Results, view: View) -> Document:
    means = results.errors.groupby(["dataset", "method"], sort=False)[view.measure].mean(skipna=False).reset_index()
    blocks = [Table("means", f"Mean {view.measure}.", means), *provenance.failures(results)]
    return Document("Comparison", provenance.coverage(results), [Section("Means", blocks), provenance.section(results)])

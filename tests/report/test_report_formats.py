"""What each format shows, as the program that reads it sees it."""

import base64
import csv
import io
import re
import shutil
import subprocess
import warnings
from xml.etree import ElementTree

import matplotlib.figure
import numpy as np
import pandas as pd
import pytest
from bs4 import BeautifulSoup
from made_up import AWKWARD, awkward, fail, made_up
from markdown_it import MarkdownIt
from rich.cells import cell_len

from wekafusion import Notice, Results, report
from wekafusion.experiment.view import MEASURES
from wekafusion.report.render import images, latex, markdown, spreadsheet, terminal

SHOWN = [*AWKWARD[:-1], r"_x\x1b[31m\ny"]  # Control characters are spelled out.
SHAPES = {
    "one set": lambda: made_up(rivals=["forest"]),
    "forty sets": lambda: made_up(40, 3, ["vote-hsu", "stacking"], folds=2, repeats=[2] * 5 + [1] * 35),
    "fifty members": lambda: made_up(1, [f"IBk -K {k} -W 0 -I" for k in range(50)], ["vote-hsu"], folds=2),
    "one learner": lambda: made_up(1, 1, []),
    "one learner, two sets": lambda: made_up(2, 1, []),
    "long names": lambda: made_up(["日本語" * 20, "x" * 100], ["y" * 100, "長い " * 30, "error"], ["vote-hsu"]),
    "columns' names": lambda: made_up(["method", "data set"], ["chooser", "kept by", "data set"], ["vote-hsu"]),
    "failed": lambda: fail(made_up(1, 2, ["vote"]), "learner1", "set1", range(9), "Why. " * 200),
    "all failed": lambda: fail(fail(made_up(2, 1, []), "learner1", "set1", [1]), "learner1", "set2", [1]),
    "awkward": awkward,
}


def needs(program):
    return pytest.mark.skipif(not shutil.which(program), reason=f"{program} is not on the PATH")


def printed(results, *view):
    return terminal.render(report.build(results, *view))


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    path = tmp_path_factory.mktemp("awkward")
    with warnings.catch_warnings(action="ignore", category=Notice):  # This machine may have no Japanese font.
        report.save(awkward(), path)
    return path


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("shape", SHAPES)
def test_the_terminal_fits_80_columns_and_ends_with_the_verdict(shape):
    results = SHAPES[shape]()
    for measure in ("error", "kappa", "members"):
        text = printed(results, measure)
        assert max(map(cell_len, text.splitlines())) <= 80
        assert all(line.isprintable() for line in text.splitlines())
        assert not re.search(r"\b(nan|inf|None)\b", text)
        assert "".join(text.split()).endswith(results.verdict(measure).split()[-1])
    assert "<table" in results._repr_html_()


@pytest.mark.parametrize("measure", MEASURES)
def test_the_default_table_is_one_panel_with_the_right_figures(measure):
    results = made_up(folds=10)
    (line,) = (line for line in printed(results, measure).splitlines() if line.startswith("weighted-vote-scott-knott"))
    row = results.significance(measure).set_index("method").loc["weighted-vote-scott-knott"]
    assert float(line.split()[1]) == pytest.approx(row["mean"], abs=5e-5)


def test_the_terminal_says_what_it_covers_and_what_failed():
    text = " ".join(printed(fail(made_up(3, repeats=[2, 1, 1]), "learner2", "set3", [4], "Too hard.")).split())
    assert "3 data sets (1 with 2 repetitions, 2 with 1 repetition)" in text
    assert "class column is 'class'" in text
    assert "set3 learner2 1 Too hard." in text
    assert re.search(r"learner2 [-+\d. ]+ 0\.\d{4} ! ", text) and "is not comparable" in text


@pytest.mark.parametrize("shape", ["forty sets", "fifty members", "one learner", "failed", "columns' names"])
def test_no_label_of_a_figure_is_cut_off_or_overlaps_another(shape, monkeypatch):
    boxes = []

    def measure(figure, *_, **__):
        figure.draw_without_rendering()
        texts = [text for axes in figure.axes for text in axes.texts]
        texts += [text for axes in figure.axes if axes.images for text in axes.get_yticklabels()]
        boxes.append((figure, [matplotlib.text.Text.get_window_extent(text) for text in texts]))

    monkeypatch.setattr(matplotlib.figure.Figure, "savefig", measure)
    for name, block in report.build(SHAPES[shape]()).named.items():
        if isinstance(block, report.Figure) and not re.search(r"-\d", name):
            images.render(block, ["svg"])
            figure, labels = boxes.pop()
            drawn = figure.get_tightbbox().extents
            assert (drawn[:2] > -0.01).all() and (drawn[2:] < np.add(block.size, 0.01)).all(), name
            assert all(label.count_overlaps(labels) == 1 for label in labels), name


def test_the_selection_plot_shows_the_tests_own_threshold_and_group():
    results, figure = made_up(1, 8, ["vote-hsu"]), matplotlib.figure.Figure()
    report.build(results)["selection"].draw(figure)
    kept, dropped, *_, threshold = figure.axes[0].lines
    _, selection = results.selection("hsu")
    assert threshold.get_xdata()[0] == selection.threshold
    assert kept.get_xdata().tolist() == selection.mean_errors[selection.selected].tolist()
    assert kept.get_xdata().max() < selection.threshold < dropped.get_xdata().min()


def test_csv_keeps_every_digit_and_spells_out_the_marks():
    results = fail(made_up(8), "learner1", "set2", [1])
    table = pd.read_csv(io.StringIO(spreadsheet.render(report.build(results)["means"])), index_col="data set")
    assert table.learner4.to_numpy() == pytest.approx(results.means().learner4.to_numpy(), rel=1e-14)
    assert "not comparable" in table["learner1 note"]["set2"]


def test_no_cell_of_any_csv_file_is_a_formula(folder):
    cells = {
        cell
        for path in folder.rglob("*.csv")
        for row in csv.reader(io.StringIO(path.read_text(encoding="utf-8")))
        for cell in row
    }
    assert {"'=SUM(A1)", "50%_&#", "日本語のラベル"} <= cells
    assert all(re.fullmatch(r"-[\d.e-]+", cell) for cell in cells if cell.startswith(("=", "+", "-", "@")))
    assert Results.read(folder).analysis().entries[2:] == AWKWARD


@pytest.mark.parametrize("name", ["report.html", "report.md"])
def test_names_stay_text_in_pages(folder, name):
    text = (folder / name).read_text(encoding="utf-8")
    page = BeautifulSoup(MarkdownIt().enable("table").render(text) if name.endswith("md") else text, "html.parser")
    assert set(SHOWN) <= {cell.get_text() for cell in page.select("td, th")}
    assert not page.select("script, em, td a, p a")


@pytest.mark.parametrize("text", ["- a", "1. a", "# a", "> a", "---", "+", "![a](b)", "`a`", "&amp;", "a\\", "~~a~~"])
def test_a_markdown_paragraph_stays_a_paragraph(text):
    page = BeautifulSoup(MarkdownIt().enable("strikethrough").render(markdown.escape(text)), "html.parser")
    assert [(tag.name, tag.get_text()) for tag in page.find_all()] == [("p", text)]


def test_names_stay_text_in_figures(folder):
    page = BeautifulSoup((folder / "report.html").read_bytes(), "html.parser")
    assert len(page.select("img")) == len(list(folder.glob("figures/*.png"))) == len(list(folder.glob("figures/*.pdf")))
    for image in page.select("img"):
        text = "".join(ElementTree.fromstring(base64.b64decode(image["src"].partition(",")[2])).itertext())
        assert all(name in text for name in (SHOWN[0], SHOWN[1], *SHOWN[3:]))


def test_a_character_that_no_font_has_brings_one_notice():
    figure = report.Figure("name", "", lambda figure: figure.subplots().set_title("\U0010fffd"))
    with pytest.warns(Notice, match="No font") as caught:
        images.render(figure, ["png", "pdf"])
    assert len(caught) == 1


def compiled(engine, source, folder, output):
    """The text of the PDF, and LaTeX's log."""
    (output / "main.tex").write_text(source, encoding="utf-8")
    command = [engine, "-interaction=nonstopmode", "-halt-on-error", f"-output-directory={output}", output / "main.tex"]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, errors="replace")
    assert done.returncode == 0, done.stdout[-2000:]
    return done.stdout


@pytest.mark.parametrize("engine", [pytest.param(name, marks=needs(name)) for name in ("pdflatex", "xelatex")])
def test_the_whole_report_compiles(folder, engine, tmp_path):
    assert "Output written" in compiled(engine, (folder / "report.tex").read_text(encoding="utf-8"), folder, tmp_path)


def article(*parts):
    return "\n".join([r"\documentclass{article}\usepackage{booktabs}\begin{document}", *parts, r"\end{document}"])


@needs("pdflatex")
def test_large_tables_fit_an_article_that_loads_only_booktabs(tmp_path):
    pool = ["MultilayerPerceptron", "DecisionTable", "NaiveBayes", "J48"]
    blocks = report.build(made_up(40, pool, folds=2)).named.values()
    tables = [latex.render_table(block) + r"\clearpage" for block in blocks if isinstance(block, report.Table)]
    log = compiled("pdflatex", article(*tables), tmp_path, tmp_path)
    assert "Overfull" not in log and "too large" not in log


@needs("pdflatex")
@needs("pdftotext")
def test_names_stay_text_in_latex(tmp_path):
    names = ["<script>", "50%&#", "=SUM(A1)", r"\input{x}", "[1]", "*", "a--b", "$a|b$", "日本"]
    table = report.Table("names", "Gór]ecki ß ą «", pd.DataFrame({"name": names}))
    compiled("pdflatex", article(latex.render_table(table)), tmp_path, tmp_path)
    text = subprocess.run(["pdftotext", "-layout", tmp_path / "main.pdf", "-"], capture_output=True, text=True).stdout
    assert {*names[:-1], "U+65E5U+672C"} <= set(text.replace(" ", "").splitlines())


@needs("chromium")
def test_the_page_in_a_browser_at_desktop_and_phone_widths(folder, tmp_path):
    sync_playwright = pytest.importorskip("playwright.sync_api").sync_playwright
    alone = shutil.copy(folder / "report.html", tmp_path)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(offline=True)
        events = []
        page.on("request", lambda request: request.url.startswith("data:") or events.append(request.url))
        for kind in ("dialog", "pageerror", "console"):
            page.on(kind, lambda event: events.append(event))
        page.goto(f"file://{alone}")
        assert page.inner_text(".verdict") == awkward().verdict()
        for summary in page.locator("summary").all():
            summary.click()
        assert page.locator("[data-name=t-tests] tbody tr:visible").count() == 4 * 8
        for width in (1280, 360):
            page.set_viewport_size({"width": width, "height": 800})
            assert page.evaluate("document.documentElement.scrollWidth") <= width
        assert page.evaluate("[...document.images].map(image => image.naturalWidth > 0)") == [True] * 4
        assert SHOWN[0] in page.inner_text("[data-name=means]")
        assert events == [f"file://{alone}"]

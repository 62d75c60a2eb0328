"""Writing and rebuilding a result folder."""

import json

import pandas as pd
import pytest
from made_up import made_up

from wekafusion import InputError, Results, report, write_report
from wekafusion.experiment.folder import check_folder
from wekafusion.files import filled
from wekafusion.report.render import images


def small(seed=0):
    return made_up(1, 2, [], seed=seed)


def content(folder):
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.fixture
def folder(tmp_path):
    write_report(small(), tmp_path / "out")
    return tmp_path / "out"


def test_the_command_rebuilds_the_same_bytes_and_leaves_the_data_alone(folder, cli):
    before, written = content(folder), (folder / "errors.csv").stat().st_mtime_ns
    for name in ("report.html", "figures/cost.pdf", "figures/cost.png", "tables/means.tex", "results.arff"):
        (folder / name).unlink()
    done = cli("report", "out", env={"SOURCE_DATE_EPOCH": "0"})
    assert (done.returncode, done.stderr) == (0, "The report is out/report.html.\n")
    assert small().verdict() in " ".join(done.stdout.split())
    assert content(folder) == before
    assert (folder / "errors.csv").stat().st_mtime_ns == written

    assert cli("report", "out", "--measure", "kappa", "--reference", "learner2", "--out", "other").returncode == 0
    assert "Mean kappa over the folds, and the difference from learner2" in (folder / "../other/report.md").read_text()
    assert content(folder) == before


def test_a_failure_leaves_the_earlier_folder_whole(folder, monkeypatch):
    def full_disk(*_):
        raise OSError("No space left on device")

    before = content(folder)
    monkeypatch.setattr(images, "render", full_disk)
    with pytest.raises(OSError, match="No space"):
        write_report(small(seed=1), folder)
    assert content(folder) == before


def test_stale_files_go_and_the_users_stay(folder):
    (folder / "tables/mine.tex").write_text("mine")
    (folder / "report.pdf").write_text("mine")
    small(seed=1).save(folder)
    assert {name for name in content(folder) if not name.startswith(".")} == {
        *("run.json", "errors.csv", "inner_errors.csv", "weights.csv", "failures.csv"),
        *("tables/mine.tex", "report.pdf"),
    }


@pytest.mark.parametrize("name", ["report.md", "tables/means.csv"])
def test_a_users_file_among_results_is_not_overwritten(tmp_path, name):
    small().save(tmp_path)
    (tmp_path / name).parent.mkdir(exist_ok=True)
    (tmp_path / name).write_text("mine")
    before = content(tmp_path)
    with pytest.raises(InputError, match="not part of earlier results"):
        report.rebuild(tmp_path)
    assert content(tmp_path) == before


def test_every_name_that_is_written_is_checked_before_any_work(folder, tmp_path):
    for number, path in enumerate(filled(folder)):
        mine = tmp_path / str(number) / path.relative_to(folder)
        mine.parent.mkdir(parents=True)
        mine.write_text("mine")
        with pytest.raises(InputError, match="exists"):
            check_folder(tmp_path / str(number))


def test_a_copy_without_the_hidden_files_can_be_rebuilt(folder):
    before = content(folder)
    for path in folder.glob(".*"):
        path.unlink()
    for _ in range(2):
        report.rebuild(folder)
    assert content(folder)["report.html"] == before["report.html"]


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        ("errors.csv", "kappa", "other"),
        ("errors.csv", "learner2", "learner1"),
        ("errors.csv", "set1", "set9"),
        ("errors.csv", ",1,1,", ",one,1,"),
        ("errors.csv", ",1,1,", ",,1,"),
        ("run.json", '"settings"', '"other"'),
        ("run.json", '"alpha"', '"other"'),
        ("run.json", '"repetitions"', '"other"'),
        ("run.json", '"rows"', '"other"'),
        ("run.json", '"compare"', '"..files"'),
        ("run.json", '"format": 1', '"format": 2'),
        ("run.json", "{", ""),
    ],
)
def test_a_damaged_folder_is_refused(tmp_path, name, old, new):
    small().save(tmp_path)
    (tmp_path / name).write_text((tmp_path / name).read_text().replace(old, new))
    with pytest.raises(InputError):
        report.show(Results.read(tmp_path))


def test_the_command_refuses_what_is_no_result_folder(cli, tmp_path):
    (tmp_path / "run.json").write_text(json.dumps([1]))
    for path in ("absent", "run.json"):
        with pytest.raises(InputError, match="not a result folder"):
            Results.read(tmp_path / path)
    done = cli("report", ".")
    assert (done.returncode, "not a result folder" in done.stderr, "Traceback" in done.stderr) == (2, True, False)


def test_numbers_come_back_with_every_digit(tmp_path):
    results = made_up(2, rivals=["007"])
    results.save(tmp_path)
    for name, table in Results.read(tmp_path).tables.items():
        pd.testing.assert_frame_equal(table, results.tables[name], check_exact=True, check_dtype=len(table) > 0)

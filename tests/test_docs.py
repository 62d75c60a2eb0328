"""The manual's examples run, and its links lead somewhere."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, language):
    return "\n".join(
        re.findall(rf"^```{language}\n(.*?)^```", page.read_text(encoding="utf-8"), re.DOTALL | re.MULTILINE)
    )


EXAMPLES = [(page, language) for page in PAGES for language in ("python", "sh") if blocks(page, language)]


@pytest.mark.parametrize(("page", "language"), EXAMPLES, ids=lambda value: getattr(value, "name", value))
def test_examples_run(page, language, tmp_path):
    if language == "sh" and not shutil.which("bash"):
        pytest.skip("needs bash")
    for folder in ("arff", "results", "tests/fixtures"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    command = [sys.executable, "-c"] if language == "python" else ["bash", "-ec"]
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    done = subprocess.run(
        [*command, blocks(page, language)],
        cwd=tmp_path,
        env=os.environ | {"PATH": path},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#\s]*)#?([^)\s]*)\)", page.read_text(encoding="utf-8")):
        path = page.parent / target if target else page
        assert path.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", path.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_every_option_is_in_the_manual():
    import typer

    from wekafusion.cli import app

    manual = (ROOT / "docs" / "commands.md").read_text(encoding="utf-8")
    for name, command in typer.main.get_command(app).commands.items():
        assert f"wekafusion {name}" in manual
        for option in (option for parameter in command.params for option in parameter.opts if option.startswith("--")):
            assert option in manual, (name, option)

"""Build the jar that ships inside the package, or check that the committed one agrees with its source.

    python java_lib/build.py [--check]

Needs `javac` 17: another version may write other bytes for the same source.
"""

import argparse
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

from wekafusion.jvm import classpath

HERE = Path(__file__).resolve().parent
JAR = HERE.parent / "wekafusion" / "jvm" / classpath.OWN_JAR.name


def compile_classes() -> dict[str, bytes]:
    sources = sorted(map(str, (HERE / "src").rglob("*.java")))
    with tempfile.TemporaryDirectory() as out:
        # Release 8 is WEKA's own, so exported models load wherever WEKA runs. Without debug information,
        # editing a comment leaves the bytes, and so the cached fits, as they were.
        options = ["--release", "8", "-g:none", "-encoding", "UTF-8", "-cp", str(classpath.weka_jar()), "-d", out]
        subprocess.run(["javac", *options, *sources], check=True)
        return {path.relative_to(out).as_posix(): path.read_bytes() for path in sorted(Path(out).rglob("*.class"))}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true")
    check = parser.parse_args().check
    classes = compile_classes()
    if check:
        with zipfile.ZipFile(JAR) as jar:
            if {name: jar.read(name) for name in jar.namelist()} != classes:
                sys.exit(f"{JAR.name} does not agree with java_lib/src. Run: python java_lib/build.py")
        return
    scratch = JAR.with_suffix(".partial")
    with zipfile.ZipFile(scratch, "w") as jar:
        for name, content in classes.items():
            jar.writestr(zipfile.ZipInfo(name), content)
    scratch.replace(JAR)


if __name__ == "__main__":
    main()

"""`wekafusion export`."""

import os
import shlex
from pathlib import Path
from typing import Annotated

from typer import Option

from wekafusion.cli import options
from wekafusion.cli.terminal import say
from wekafusion.errors import printable
from wekafusion.files import check_output
lazy from wekafusion import jvm
lazy from wekafusion.estimators import export_model, load_model
lazy from wekafusion.estimators.export import JAVA_CLASS


def export(
    model: options.Model,
    output: Annotated[Path, Option("--output", "-o", metavar="FILE", help="The WEKA .model file to write.")],
    classpath: options.Classpath = None,
    trust: options.Trust = None,
) -> None:
    """Turn a model of WEKA members into an ordinary WEKA model, and print the command that tests it."""
    check_output(output, [model, *(classpath or ())])
    jvm.add_classpath(*classpath or ())
    export_model(load_model(model, trust=trust or ()), output)
    jars = os.pathsep.join(map(str, jvm.classpath.entries()))
    say(f"The WEKA model is in {output}. WEKA needs {jvm.classpath.OWN_JAR.name} on its classpath to load it:")
    print(printable(shlex.join(["java", "-cp", jars, JAVA_CLASS, "-l", str(output), "-T", "test.arff"])))

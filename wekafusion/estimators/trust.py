"""The Java and Python classes that a model file may name. The user can trust more, by name or by a pattern."""

from collections.abc import Iterable
from fnmatch import fnmatchcase

_JAVA = (
    "weka.attributeSelection.*",
    "weka.classifiers.*",
    "weka.clusterers.*",
    "weka.core.*",
    "weka.estimators.*",
    "weka.filters.*",
    "no.uib.cipr.matrix.*",
    "java.io.File",  # A name only. The classes that would open it are refused.
    *(f"java.lang.{name}" for name in "Boolean Byte Character Double Enum Float Integer Long Number Object".split()),
    *(f"java.lang.{name}" for name in "Short String StringBuffer StringBuilder".split()),
    *(f"java.util.{name}" for name in "ArrayDeque ArrayList BitSet HashMap HashSet Hashtable LinkedHashMap".split()),
    *(f"java.util.{name}" for name in "LinkedHashSet LinkedList List Map Random Stack TreeMap TreeSet Vector".split()),
    "java.util.concurrent.atomic.Atomic[BIL]*",
)
# These open files, or call code that the model names, when they predict or are printed.
_NOT_JAVA = (
    "weka.classifiers.bayes.net.BIFReader*",
    "weka.classifiers.bayes.net.GUI*",
    "weka.classifiers.bayes.net.search.fixed.FromFile",
    "weka.classifiers.evaluation.output.*",
    "weka.classifiers.functions.supportVector.PrecomputedKernelMatrixKernel",
    "weka.classifiers.meta.FusedModel",
    "weka.classifiers.misc.InputMappedClassifier",
    "weka.classifiers.misc.SerializedClassifier",
    "weka.classifiers.pmml.*",
    *(
        f"weka.core.{name}.*"
        for name in "converters expressionlanguage json logging metastore packageManagement".split()
    ),
    *(f"weka.core.{name}.*" for name in "pmml scripting stemmers stopwords xml".split()),
    "weka.core.Debug*",
    "weka.core.DictionaryBuilder",
    "weka.core.Settings*",
    "weka.filters.*.AddClassification",
    "weka.filters.*.AddCluster",
    "weka.filters.*Expression",
    "weka.filters.*.KernelFilter",
    "weka.filters.*.NumericTransform",
    "weka.filters.*StringToWordVector",
)
# What scikit-learn's own classifiers hold, beyond the types that skops trusts by itself.
_PYTHON = (
    "sklearn.calibration._CalibratedClassifier",
    "sklearn.calibration._SigmoidCalibration",
    "sklearn.metrics._dist_metrics.*Distance64",
    "sklearn.neighbors._ball_tree.BallTree",
    "sklearn.neighbors._kd_tree.KDTree",
    "sklearn.neural_network._stochastic_optimizers.*Optimizer",
    "sklearn.tree._tree.Tree",
    "sklearn.utils._bunch.Bunch",
    # The wrappers of the sequential pool.
    "wekafusion.learners.classical.LinearDiscriminant",
    "wekafusion.learners.classical.NearestNeighbours",
    "wekafusion.learners.classical.NormalNaiveBayes",
    "wekafusion.learners.classical.QuadraticDiscriminant",
    "wekafusion.learners.classical.RidgeCovariance",
)


def matches(name: str, patterns: Iterable[str]) -> bool:
    return any(fnmatchcase(name, pattern) for pattern in patterns)


def trusts_java(name: str) -> bool:
    return matches(name, _JAVA) and not matches(name, _NOT_JAVA)


def trusts_python(name: str) -> bool:
    return matches(name, _PYTHON)

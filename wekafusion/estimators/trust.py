"""The Java and Python classes that a model file may name. The user can trust more, by name or by a pattern."""

from collections.abc import Iterable
from fnmatch import fnmatchcase


def _each(template: str, names: str) -> list[str]:
    return [template.format(name) for name in names.split()]


_JAVA = (
    "weka.attributeSelection.*",
    "weka.classifiers.*",
    "weka.clusterers.*",
    "weka.core.*",
    "weka.estimators.*",
    "weka.filters.*",
    "no.uib.cipr.matrix.*",
    "java.io.File",  # A name only. The classes that would open it are refused.
    *_each("java.lang.{}", "Boolean Byte Character Double Enum Float Integer Long Number Object Short"),
    *_each("java.lang.{}", "String StringBuffer StringBuilder"),
    *_each("java.util.{}", "ArrayDeque ArrayList BitSet HashMap HashSet Hashtable LinkedHashMap LinkedHashSet"),
    *_each("java.util.{}", "LinkedList List Map Random Stack TreeMap TreeSet Vector"),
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
    *_each("weka.core.{}.*", "converters expressionlanguage json logging metastore packageManagement pmml"),
    *_each("weka.core.{}.*", "scripting stemmers stopwords xml"),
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
    "sklearn.calibration._TemperatureScaling",
    "sklearn.ensemble._hist_gradient_boosting.predictor.TreePredictor",
    "sklearn.gaussian_process._gpc._BinaryGaussianProcessClassifierLaplace",
    *_each("sklearn.gaussian_process.kernels.{}", "ConstantKernel Product RBF"),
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
    # Those of the modern pool.
    "wekafusion.learners.kernels.KernelRidge",
    "wekafusion.learners.kernels.LeastMargin",
    "wekafusion.learners.kernels.SupportVectors",
    "wekafusion.learners.modern.Narrow",
    "wekafusion.learners.modern.Standardise",
)


def matches(name: str, patterns: Iterable[str]) -> bool:
    return any(fnmatchcase(name, pattern) for pattern in patterns)


def trusts_java(name: str) -> bool:
    return matches(name, _JAVA) and not matches(name, _NOT_JAVA)


def trusts_python(name: str) -> bool:
    return matches(name, _PYTHON)

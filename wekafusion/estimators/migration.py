"""Members that scikit-learn 1.8 or 1.9 fitted, rewritten in the layout of 1.10. They predict as they did.

A skops file is a zip archive of arrays and `schema.json`, which describes each object. Nothing that it names is
imported here, so the allow-list can judge the rewritten file.
"""

import io
import json
import zipfile
from typing import Any

import numpy as np
from sklearn.tree._tree import NODE_DTYPE, TREE_LEAF
from sklearn.tree._utils import SPLIT_LEAF, SPLIT_NUMERIC

SCHEMA = "schema.json"

_MOVED = {
    "_loss": {"__module__": "sklearn._loss._loss"},
    # The class is gone. Both it and SGDClassifier predict through the same base class.
    "sklearn.linear_model._passive_aggressive": {
        "__module__": "sklearn.linear_model._stochastic_gradient",
        "__class__": "SGDClassifier",
    },
}
# Trees and forests gained these attributes, which are None where every column is a number.
_CATEGORICAL = "categorical_features is_categorical_ _categorical_counts _categorical_encoder _preprocessor"


def migrate(content: bytes) -> bytes:
    """The skops file in today's layout. One that has it already comes back as it is."""
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        stored = archive.read(SCHEMA)
        arrays: dict[str, bytes] = {}
        schema = json.loads(stored, object_hook=lambda node: _migrated(node, archive, arrays))
        if schema == json.loads(stored):
            return content
        parts = {name: archive.read(name) for name in archive.namelist()} | arrays | {SCHEMA: json.dumps(schema)}
    rewritten = io.BytesIO()
    with zipfile.ZipFile(rewritten, "w") as archive:
        for name, part in parts.items():
            archive.writestr(name, part)
    return rewritten.getvalue()


def _migrated(node: dict[str, Any], archive: zipfile.ZipFile, arrays: dict[str, bytes]) -> dict[str, Any]:
    module, loader = node.get("__module__"), node.get("__loader__")
    if loader == "TreeNode":
        _migrate_tree(node, archive, arrays)
    elif loader == "ObjectNode" and module in ("sklearn.tree._classes", "sklearn.ensemble._forest"):
        attributes = node["content"]
        if "categorical_features" not in attributes["content"]:
            for name in _CATEGORICAL.split():
                attributes["content"][name] = _node("builtins", "str", "JsonNode", content="null")
                attributes["key_types"]["content"].append(_node("builtins", "str", "TypeNode"))
    elif loader in ("ObjectNode", "LossNode") and module in _MOVED:
        return node | _MOVED[module]
    return node


def _migrate_tree(node: dict[str, Any], archive: zipfile.ZipFile, arrays: dict[str, bytes]) -> None:
    """A tree now counts each column's categories, with -1 for a number, and knows the kind of each split."""

    def stored(array: np.ndarray) -> dict[str, Any]:
        content, name = io.BytesIO(), f"migrated-{len(arrays)}.npy"
        np.save(content, array, allow_pickle=False)
        arrays[name] = content.getvalue()
        return _node("numpy", "ndarray", "NdArrayNode", type="numpy", file=name)

    arguments, state = node["__reduce__"]["args"]["content"], node["content"]["content"]
    if len(arguments) == 3:
        arguments.append(stored(np.full(int(arguments[0]["content"]), -1, np.intp)))
        old = np.load(io.BytesIO(archive.read(state["nodes"]["file"])), allow_pickle=False)
        new = np.zeros(len(old), NODE_DTYPE)
        for field in old.dtype.names:
            new[field] = old[field]
        new["split_kind"] = np.where(old["left_child"] == TREE_LEAF, SPLIT_LEAF, SPLIT_NUMERIC)
        state["nodes"] = stored(new)


def _node(module: str, kind: str, loader: str, **rest: Any) -> dict[str, Any]:
    return {"__module__": module, "__class__": kind, "__loader__": loader, **rest}

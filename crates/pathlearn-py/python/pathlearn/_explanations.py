"""What drove one prediction, what all predictions depend on, and a functional MLP's weight functions."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np

from ._convert import Array


@dataclass(frozen=True, eq=False)
class Explanation:
    """How one case's `output` came to differ from the `baseline`, which is the mean output of some reference cases.

    The output is the predicted value, the novelty, or the log odds of `label` against its strongest `rival`.
    `prediction` is that value, or that label's probability. `by_channel`, `by_covariate` and `duration` add up to
    `output - baseline`. `contributions` has a row for each of the `leading` channels, and a column for each stretch
    between `edges`, which are in the case's own stamps. `references` has their ids, or is None if one was made up.
    """

    label: Any
    rival: Any
    prediction: float
    by_channel: Array
    leading: list[int]
    edges: Array
    contributions: Array
    output: float
    baseline: float
    by_covariate: dict[str, float]
    duration: float
    references: list[str] | None


@dataclass(frozen=True, eq=False)
class Importance:
    """Each part's share in the differences between a model's predictions.

    `by_channel`, which follows `channels`, adds up to 1 with `by_covariate` and `duration`. `by_stretch` has a row a
    channel, and a column for each stretch between `edges`. `axis` says what those are: "stamps", "dates", "rows",
    "elapsed" since the start of a case, or a "share" of its duration. Each of `regions` is a run of stretches that
    stands out, as (channel, from, to, share). A model of several targets has the shares for each in `by_target`.
    """

    channels: list[str]
    by_channel: Array
    by_stretch: Array
    edges: Array
    axis: str
    by_covariate: dict[str, float]
    duration: float
    regions: list[tuple[str, Any, Any, float]]
    by_target: dict[str, Importance]


@dataclass(frozen=True, eq=False)
class WeightFunctions:
    """A functional MLP as curves: `weights` is (units, channels, positions), with the strongest unit first.

    The output is `offsets + logistic(biases + w·x) @ effects`, where w·x adds over the channels the mean along the axis
    of weight times value. It is the predicted value, or a score for each of `classes_` before calibration. `axis` is as
    in `Importance`.
    """

    channels: list[str]
    positions: Array
    axis: str
    weights: Array
    biases: Array
    effects: Array
    offsets: Array


def places(numbers: Any, axis: str) -> Array:
    """Places on an axis, as floats or as dates in UTC."""
    return dates(numbers) if axis == "dates" else np.array(numbers, float)


def dates(seconds: Any) -> Array:
    """Seconds since 1970 as dates."""
    return np.array(np.round(1e6 * np.array(seconds, float)), "datetime64[us]")


def explanation(found: dict[str, Any], labels: Array | None) -> Explanation:
    """From what the Rust code found, for a model with these labels in its own order."""
    label, rival = (None, None) if labels is None else labels[found["classes"]]
    return Explanation(
        label=label,
        rival=rival,
        prediction=found["prediction"],
        by_channel=np.array(found["by_channel"]),
        leading=found["leading"],
        edges=places(found["edges"], found["axis"]),
        contributions=np.reshape(found["contributions"], (len(found["leading"]), len(found["edges"]) - 1)),
        output=found["output"],
        baseline=found["baseline"],
        by_covariate=dict(found["by_covariate"]),
        duration=found["duration"] or 0.0,
        references=found["references"],
    )


def importance(found: dict[str, Any]) -> Importance:
    """From what the Rust code found."""
    axis, edges = found["axis"], found["edges"]

    def region(run: dict[str, Any]) -> tuple[str, Any, Any, float]:
        start, end = places([run["from"], run["to"]], axis)
        return run["channel"], start, end, run["share"]

    return Importance(
        channels=[channel["name"] for channel in found["channels"]],
        by_channel=np.array([channel["share"] for channel in found["channels"]]),
        by_stretch=np.array([channel["stretches"] for channel in found["channels"]]),
        edges=places(edges, axis),
        axis=axis,
        by_covariate={covariate["name"]: covariate["share"] for covariate in found["covariates"]},
        duration=found["duration"] or 0.0,
        regions=[region(run) for run in found["regions"]],
        by_target={own["name"]: importance({**own, "axis": axis, "edges": edges}) for own in found.get("targets", [])},
    )


def weight_functions(found: dict[str, Any], columns: Any) -> WeightFunctions:
    """From what the Rust code found, with its outputs in the order of `columns`."""
    offsets = [-np.inf if offset is None else offset for offset in found["offsets"]]
    return WeightFunctions(
        channels=found["channels"],
        positions=np.array(found["positions"]),
        axis=found["axis"],
        weights=np.array(found["weights"]),
        biases=np.array(found["biases"]),
        effects=np.array(found["effects"])[:, columns],
        offsets=np.array(offsets)[columns],
    )

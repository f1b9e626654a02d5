"""False alarms, power and interval coverage of the verdict, on DINOv2 features of real photos.

python -m benchmarks.calibration [--trials 1000] [--classic-trials 100] [--plot docs/power.svg]
"""

import argparse
from pathlib import Path

import numpy as np
import pandas as pd
from matplotlib import rc_context
from matplotlib.figure import Figure

from benchmarks.trials import NULL_DESIGNS, RADIUS_KM, Pool, Random, load_pool, planted
from geovr_core.analysis.graph import Graph
from geovr_core.analysis.groups import one_of_each, turns
from geovr_core.analysis.ranking import distance_biases
from geovr_core.analysis.regionality import visual_regionality
from geovr_core.analysis.share import LEVEL
from geovr_core.analysis.similarity import intersections
from geovr_core.analysis.study import PhotoArrays, Share, Study
from geovr_core.analysis.visits import SIZE_CLASSES
from geovr_core.analysis.walk import Walk
from geovr_core.features.dinov2 import KIND
from geovr_core.features.topics import fit_topics, fold_in

PLANTED_SHARES = (0, 0.005, 0.01, 0.02, 0.05, 0.1, 0.2, 0.5)
CLASSIC_SHUFFLES = 199


def verdict(photos: PhotoArrays) -> Share:
    study = Study(photos, "robust")
    return study.share(study.find_regions(RADIUS_KM))


def false_alarms(pool: Pool, trials: int) -> pd.DataFrame:
    rows = {}
    for seed, (name, design) in enumerate(NULL_DESIGNS.items()):
        random = np.random.default_rng(seed)
        p = np.array([verdict(design(pool, random)).p_value for _ in range(trials)], float)
        rows[name] = {
            "tested": np.mean(~np.isnan(p)),
            "p ≤ 0.05": np.mean(p <= 0.05),
            "called regional": np.mean(p <= LEVEL),
        }
    return pd.DataFrame(rows).T.rename_axis("null design")


def classic_is_significant(photos: PhotoArrays, words: np.ndarray, random: Random) -> bool:
    """Whether the classic score reaches p ≤ 0.01 when visits trade places with like-sized ones."""
    kept = turns(photos.owners) < 20
    histograms = KIND.histograms(photos.vectors[kept])
    graph, topics = Graph(histograms, intersections, None), fold_in(histograms, words)
    _, visit = np.unique(photos.owners[kept], return_inverse=True)
    spots = photos.points[kept][one_of_each(visit)]
    size_class = np.digitize(np.bincount(visit), SIZE_CLASSES)
    centres = Study(photos, "robust").find_regions(RADIUS_KM).centres

    def score(places: np.ndarray) -> float:
        ranks, _ = Walk(graph, distance_biases(places[visit], centres)).solve(0.85)
        return visual_regionality(topics, list(np.argsort(-ranks)[:, :5])) or 0.0

    observed, matches = score(spots), 1
    for _ in range(CLASSIC_SHUFFLES):
        dealt = np.empty_like(spots)
        dealt[np.argsort(size_class)] = spots[np.lexsort((random.random(len(spots)), size_class))]
        matches += score(dealt) >= observed
        if matches > LEVEL * (CLASSIC_SHUFFLES + 1):
            return False
    return True


def power(pool: Pool, trials: int, classic_trials: int) -> pd.DataFrame:
    words = fit_topics(KIND.histograms(pool.vectors))
    rows = {}
    for seed, share in enumerate(PLANTED_SHARES, start=100):
        random, shuffler = np.random.default_rng(seed).spawn(2)
        results, classic = [], []
        for trial in range(trials):
            photos = planted(pool, random, share)
            results.append(verdict(photos))
            if trial < classic_trials:
                classic.append(classic_is_significant(photos, words, shuffler))
        low, high = np.array([result.interval for result in results]).T
        rows[share] = {
            "mean share": np.mean([result.share for result in results]),
            "power": np.mean([result.verdict == "regional" for result in results]),
            "classic power": np.mean(classic),
            "coverage": np.mean((low <= share) & (share <= high)),
            "interval width": np.mean(high - low),
        }
    return pd.DataFrame(rows).T.rename_axis("planted share")


def plot(table: pd.DataFrame, path: Path) -> None:
    figure = Figure(figsize=(6.4, 3.4), layout="constrained")
    axes = figure.subplots()
    axes.plot(table["power"] * 100, "o-", color="#0072b2", label="Regional share")
    axes.plot(table["classic power"] * 100, "s--", color="#d55e00", label="Visual regionality")
    axes.set_xscale("symlog", linthresh=table.index[1], linscale=0.3)
    axes.set_xticks(table.index, [f"{share:g}" for share in table.index])
    axes.set(xlabel="Planted share", ylabel="Trials with p ≤ 0.01 (%)", ylim=(-3, 103))
    axes.spines[["top", "right"]].set_visible(False)
    axes.grid(axis="y", alpha=0.3)
    axes.legend(frameon=False, loc="center")
    with rc_context({"svg.fonttype": "none", "svg.hashsalt": "geovr"}):
        figure.savefig(path, metadata={"Date": None})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--trials", type=int, default=1000)
    parser.add_argument("--classic-trials", type=int, default=100)
    parser.add_argument("--plot", type=Path)
    options = parser.parse_args()
    pool = load_pool()
    print(false_alarms(pool, options.trials).to_markdown(floatfmt=".1%"), end="\n\n", flush=True)
    table = power(pool, options.trials, options.classic_trials)
    print(table.to_markdown(floatfmt=("g", ".4f", ".1%", ".0%", ".1%", ".4f")))
    if options.plot:
        plot(table, options.plot)


if __name__ == "__main__":
    main()

"""Writes packages/premises/test/fixtures/reference.json with scikit-learn and SciPy."""

import json
from pathlib import Path

import numpy as np
from scipy.stats import bootstrap
from sklearn import metrics
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer
from sklearn.kernel_ridge import KernelRidge

random = np.random.default_rng(0)


def classification():
    labels = (random.random(300) < 0.3).astype(int)
    # Rounded, so that many rows tie.
    scores = (labels + random.normal(size=300)).round(1)
    precision, recall, thresholds = metrics.precision_recall_curve(labels, scores)
    f1 = (2 * precision * recall / np.maximum(precision + recall, 1e-12))[:-1]
    threshold = thresholds[f1 == f1.max()].max()
    answers = scores >= threshold
    return {
        "labels": labels,
        "scores": scores,
        "threshold": threshold,
        "metrics": {
            "f1": metrics.f1_score(labels, answers),
            "precision": metrics.precision_score(labels, answers),
            "recall": metrics.recall_score(labels, answers),
            "accuracy": metrics.accuracy_score(labels, answers),
        },
    }


def ranking():
    conjecture, *premises = random.permutation(40)[: random.integers(2, 8)]
    gold = np.isin(np.arange(40), premises)
    scores = (gold + random.normal(size=40)).round(6)
    scores[conjecture] = 9
    kept, truth = np.delete(scores, conjecture), np.delete(gold, conjecture)
    first = np.where(truth, kept, -np.inf).argmax()
    return {
        "conjecture": conjecture,
        "premises": premises,
        "scores": scores,
        "metrics": {
            "map": metrics.average_precision_score(truth, kept),
            "recallAt10": metrics.recall_score(truth, kept >= np.sort(kept)[-10]),
            "mrr": metrics.label_ranking_average_precision_score([np.arange(39) == first], [kept]),
        },
    }


def interval():
    values = random.exponential(size=200).round(3)
    found = bootstrap((values,), np.mean, method="percentile", n_resamples=50_000, rng=random)
    return {"values": values, "low": found.confidence_interval.low, "high": found.confidence_interval.high}


def retrieval():
    documents = [list(random.choice(list("abcdefghijkl"), random.integers(2, 14))) for _ in range(12)]
    vectors = TfidfVectorizer(analyzer=list, sublinear_tf=True).fit_transform(documents).toarray()
    counts = CountVectorizer(analyzer=list).fit_transform(documents).toarray()
    holders, lengths = (counts > 0).sum(0), counts.sum(1, keepdims=True)
    idf = np.log(1 + (12 - holders + 0.5) / (holders + 0.5))
    weights = idf * counts * 2.2 / (counts + 1.2 * (0.25 + 0.75 * lengths / lengths.mean()))
    ridge = KernelRidge(alpha=0.7, kernel="linear").fit(vectors[1:], np.eye(11))
    return {
        "documents": documents,
        "cosines": vectors @ vectors[0],
        "bm25": weights @ (counts[0] > 0),
        "ridge": ridge.predict(vectors[:1])[0],
    }


def boosting():
    # Few distinct values, so that both implementations consider the same splits.
    rows = random.integers(0, 5, (400, 3))
    signal = (rows[:, 0] > 1) ^ (rows[:, 1] > 2)
    labels = (random.random(400) < 0.3 + 0.4 * signal).astype(int)
    model = HistGradientBoostingClassifier(
        max_iter=3, max_depth=3, learning_rate=0.3, l2_regularization=5, min_samples_leaf=5
    )
    return {"rows": rows, "labels": labels, "scores": model.fit(rows, labels).decision_function(rows)}


fixture = {
    "classification": classification(),
    "rankings": [ranking() for _ in range(8)],
    "interval": interval(),
    "retrieval": retrieval(),
    "boosting": boosting(),
}
path = Path(__file__).parents[2] / "packages/premises/test/fixtures/reference.json"
path.parent.mkdir(exist_ok=True)
path.write_text(json.dumps(fixture, default=lambda value: value.tolist()) + "\n")

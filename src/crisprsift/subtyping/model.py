"""The subtype model: three members that each judge a repeat, and the stack that weighs them."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from crisprsift.core.subtypes import subtype_of
from crisprsift.models.known_repeats import bundled_index, bundled_repeats
from crisprsift.models.network import Network, class_scores
from crisprsift.models.storage import StoredModel, reading_model
from crisprsift.models.trees import Trees
from crisprsift.sequence.dna import canonical
from crisprsift.sequence.encoding import encode
from crisprsift.sequence.features import Features, FeatureSet
from crisprsift.sequence.repeat_index import Neighbours, RepeatIndex

MODEL_KIND = "subtype"
# Members' weights slide from their "near" to their "far" value over this many edits. Shuffled repeats
# lie about this far from the nearest known one.
FAR_EDITS = 12
# No member may rule a subtype out alone. Both floors were set on the development folds.
_PROBABILITY_FLOOR = 1e-5
_VOTE_FLOOR = 0.02
# Held-out families never match exactly, so the stack can't learn this. At a half, the label that cas
# genes gave to this very repeat comes first, yet is no call unless the members agree.
_EXACT_MATCH_SHARE = 0.5

Matrix = NDArray[np.float64]


class Evidence(NamedTuple):
    """What the members say, a row for each repeat. All but the first are zero in a model of trees alone."""

    tree_margins: Matrix
    network_scores: Matrix
    vote_shares: Matrix
    distance: NDArray[np.int32]

    def subtype_terms(self) -> Matrix:
        """Terms by repeats by subtypes: each member's log-probability, once for near and once for far."""
        members = np.log(
            [
                softmax(self.tree_margins) + _PROBABILITY_FLOOR,
                softmax(self.network_scores[:, :-1]) + _PROBABILITY_FLOOR,
                self.vote_shares + _VOTE_FLOOR,
            ]
        )
        far = np.minimum(self.distance / FAR_EDITS, 1)[:, None]
        return np.concatenate([members * (1 - far), members * far])

    def repeat_terms(self) -> Matrix:
        """Terms by repeats, for the log-odds that the sequence is a CRISPR repeat at all."""
        not_a_repeat = self.network_scores[:, -1] - self.network_scores[:, :-1].max(axis=1)
        return np.array([np.ones(len(self.distance)), not_a_repeat, self.distance / FAR_EDITS])


class Stack(NamedTuple):
    subtype_weights: Matrix
    subtype_bias: Matrix
    repeat_weights: Matrix

    def probabilities(self, evidence: Evidence) -> Matrix:
        """A row's sum falls short of 1 by the chance that the sequence is no repeat."""
        subtypes = softmax(_weighted_sum(self.subtype_weights, evidence.subtype_terms()) + self.subtype_bias)
        subtypes *= sigmoid(_weighted_sum(self.repeat_weights, evidence.repeat_terms()))[:, None]
        exact = np.where(evidence.distance == 0, _EXACT_MATCH_SHARE, 0)[:, None]
        return (1 - exact) * subtypes + exact * evidence.vote_shares


@dataclass(frozen=True)
class Members:
    subtypes: Sequence[str]
    feature_set: FeatureSet
    trees: Trees
    networks: Sequence[Network]
    lookup: RepeatIndex | None

    def evidence(
        self, repeats: Sequence[str], features: Features | None = None
    ) -> tuple[Evidence, Neighbours | None]:
        """`features` stands in for the trees' own count of `feature_set`."""
        margins = self.trees.predict(self.feature_set(repeats) if features is None else features)
        if not self.lookup:
            nothing = np.zeros_like(margins)
            return Evidence(margins, nothing, nothing, np.zeros(len(repeats), np.int32)), None
        # Equally good hairpins are told apart by position, so both strands need one spelling.
        scores = class_scores(self.networks, encode(list(map(canonical, repeats))))
        found = self.lookup.neighbours(repeats)
        votes = np.zeros_like(margins)
        for label, name in enumerate(self.lookup.label_names):
            # A stored model may have a class under a name that has since changed.
            subtype = name if name in self.subtypes else subtype_of(name)
            if subtype in self.subtypes:
                votes[:, self.subtypes.index(subtype)] += found.votes[:, label]
        shares = votes / found.votes.sum(axis=1, keepdims=True)
        return Evidence(margins, scores, shares, found.distance), found


@dataclass(frozen=True)
class SubtypeModel:
    """Without a stack it is CRISPRclassify's recipe: each subtype's booster gives its own probability."""

    members: Members
    stack: Stack | None
    cutoff: float
    key_gains: NDArray[np.float32]
    """Subtypes by k-mers: the trees' gain from each k-mer that speaks for the subtype, else 0."""
    checksum: str = ""

    @classmethod
    def load(cls, folder: Path | None = None) -> Self:
        stored = StoredModel.load(MODEL_KIND, folder)
        settings, weights = stored.settings, stored.weights
        with reading_model(folder):
            subtypes = list(map(str, settings["subtypes"]))
            if settings["k"] not in range(3, 8) or len(subtypes) < 2:
                raise ValueError("its settings are out of range")
            networks = [
                Network.from_weights(weights, f"network{number}_", len(subtypes))
                for number in range(settings["networks"])
            ]
            lookup = stack = None
            if networks:
                repeats, labels = (weights[name].tobytes().decode().split() for name in ("repeats", "labels"))
                is_bundled = repeats == bundled_repeats().repeats
                lookup = bundled_index().relabelled(labels) if is_bundled else RepeatIndex(repeats, labels)
                stack = Stack(*(np.array(settings["stack"][name], float) for name in Stack._fields))
            feature_set = FeatureSet(settings["k"], canonical_only=True)
            members = Members(subtypes, feature_set, Trees(weights, "trees_"), networks, lookup)
            model = cls(members, stack, float(settings["cutoff"]), weights["key_gains"], stored.checksum)
            # Parts that don't fit together fail here, where the message can name the model.
            trial = probabilities(stack, members.evidence(["ACGT"])[0])
            if (trial.shape[1], len(feature_set.kmers)) != model.key_gains.shape or len(
                subtypes
            ) != trial.size:
                raise ValueError("its parts are for different subtypes")
            return model

    def stored(self, provenance: dict[str, Any]) -> StoredModel:
        members = self.members
        settings: dict[str, Any] = {
            "subtypes": list(members.subtypes),
            "k": members.feature_set.k,
            "cutoff": self.cutoff,
            "networks": len(members.networks),
        }
        weights = members.trees.weights("trees_") | {"key_gains": self.key_gains}
        for number, network in enumerate(members.networks):
            weights |= network.weights(f"network{number}_")
        if self.stack and members.lookup:
            settings["stack"] = {name: part.tolist() for name, part in self.stack._asdict().items()}
            for name, words in ("repeats", members.lookup.repeats), ("labels", members.lookup.labels):
                weights[name] = np.frombuffer("\n".join(words).encode(), np.uint8)
        return StoredModel(MODEL_KIND, settings, weights, provenance)


def probabilities(stack: Stack | None, evidence: Evidence) -> Matrix:
    return stack.probabilities(evidence) if stack else sigmoid(evidence.tree_margins)


def softmax(scores: NDArray[Any]) -> NDArray[Any]:
    powers = np.exp(scores - scores.max(axis=1, keepdims=True))
    return powers / powers.sum(axis=1, keepdims=True)


def sigmoid(log_odds: Matrix) -> Matrix:
    return 1 / (1 + np.exp(np.minimum(-log_odds, 500)))


def _weighted_sum(weights: Matrix, terms: Matrix) -> Matrix:
    # Not a matrix product: BLAS rounds a row differently in batches of different sizes.
    return sum(
        (weight * term for weight, term in zip(weights, terms, strict=True)), np.zeros(terms.shape[1:])
    )

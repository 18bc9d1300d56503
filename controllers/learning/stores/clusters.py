"""Values of clusters of similar states: statistical clustering (Mahadevan and Connell, 1992)."""

import math
from typing import NamedTuple

import numpy as np
from pydantic import Field

from trundle.controllers.learning.stores.settings import StoreSettings
from trundle.controllers.learning.stores.space import Space
from trundle.robot.arrays import Floats, Learned, LearnedInts, Scratch
from trundle.robot.kernel import part

CACHE_LINE_BYTES, FLOAT_BYTES = 64, 8


class Likeness(NamedTuple):
    """When a sample belongs to a cluster, and when two clusters are one."""

    width: float
    doubt: float
    prior: float  # The weight of a value of 0 in every mean, so that what is unfamiliar is tried.
    least_match: float  # The authors' epsilon,
    value_gap: float  # their delta,
    merge_distance: float  # and their rho.


@part
class Clusters(NamedTuple):
    """Each action has its own clusters. A value is their mean, weighted by P(state | cluster).

    P is a product over the axes of 1 - |p - s| / width, with no factor below `doubt`. For a bit
    s that is on in a share p of the cluster, and a width of 1, that factor is p or 1 - p.

    A sample joins the best match among the clusters of about its value, or else starts one.
    With no room for another, it joins the best match of any value.
    """

    space: Space
    # A group is the clusters of one action in one copy of the space.
    centres: Learned  # By group, axis and cluster, so that many matches are found at once.
    cluster_values: Learned  # By group and cluster.
    members: Learned  # Likewise: how many samples each has taken in.
    held: LearnedInts  # How many clusters each group has.
    likeness: Likeness
    alpha: float
    matches: Scratch  # P of the last point, for each cluster of one group.
    result: Scratch

    def values(self, state: int) -> Floats:
        copy, point = self.space.locate(state)
        for action in range(len(self.result)):
            group = copy * len(self.result) + action
            self.match(group, point)
            total, weighted = self.likeness.prior, 0.0
            for cluster in range(self.held[group]):
                total += self.matches[cluster]
                weighted += self.matches[cluster] * self.cluster_values[group, cluster]
            self.result[action] = weighted / total if total else 0.0
        return self.result

    def move(self, state: int, action: int, target: float) -> None:
        copy, point = self.space.locate(state)
        group = copy * len(self.result) + action
        self.match(group, point)
        cluster = self.best(group, target, self.likeness.least_match, self.likeness.value_gap)
        if cluster < 0 and self.held[group] < len(self.matches):
            cluster = self.held[group]
            self.held[group] += 1
        elif cluster < 0:
            cluster = self.best(group, target, -1.0, np.inf)
        self.join(group, cluster, point, target)
        twin = self.twin_of(group, cluster)
        if twin >= 0:
            self.merge(group, min(cluster, twin), max(cluster, twin))

    def match(self, group: int, point: Floats) -> None:
        held, matches = self.held[group], self.matches
        slope, doubt = 1 / self.likeness.width, self.likeness.doubt
        for cluster in range(held):
            matches[cluster] = 1.0
        for axis in range(len(point)):
            here, centres = point[axis], self.centres[group, axis]
            for cluster in range(held):
                factor = 1 - slope * abs(centres[cluster] - here)
                matches[cluster] *= factor if factor > doubt else doubt

    def best(self, group: int, value: float, least_match: float, value_gap: float) -> int:
        """Return the best match within these bounds, or -1."""
        best = -1
        for cluster in range(self.held[group]):
            match = self.matches[cluster]
            if match > least_match and abs(self.cluster_values[group, cluster] - value) < value_gap:
                best, least_match = cluster, match
        return best

    def join(self, group: int, cluster: int, point: Floats, value: float) -> None:
        """Keep running means. The value's rate stops at alpha, since old targets go stale."""
        self.members[group, cluster] += 1
        share = 1 / self.members[group, cluster]
        for axis in range(len(point)):
            gap = point[axis] - self.centres[group, axis, cluster]
            self.centres[group, axis, cluster] += share * gap
        error = value - self.cluster_values[group, cluster]
        self.cluster_values[group, cluster] += max(share, self.alpha) * error

    def twin_of(self, group: int, cluster: int) -> int:
        """Return another cluster that is close to this one in place and in value, or -1."""
        held, squares, values = self.held[group], self.matches, self.cluster_values[group]
        for other in range(held):
            squares[other] = 0.0
        for axis in range(len(self.space.importance)):
            centres = self.centres[group, axis]
            here, importance = centres[cluster], self.space.importance[axis]
            for other in range(held):
                gap = centres[other] - here
                squares[other] += importance * gap * gap
        for other in range(held):
            near = squares[other] < self.likeness.merge_distance**2 and other != cluster
            if near and abs(values[other] - values[cluster]) < self.likeness.value_gap:
                return other
        return -1

    def merge(self, group: int, kept: int, lost: int) -> None:
        """Take the means by members. The group's last cluster fills the gap."""
        members, values = self.members[group], self.cluster_values[group]
        share, last = members[lost] / (members[kept] + members[lost]), self.held[group] - 1
        for axis in range(len(self.space.importance)):
            centres = self.centres[group, axis]
            centres[kept] += share * (centres[lost] - centres[kept])
            centres[lost] = centres[last]
        values[kept] += share * (values[lost] - values[kept])
        members[kept] += members[lost]
        values[lost], members[lost] = values[last], members[last]
        members[last], self.held[group] = 0, last


class ClusteringSettings(StoreSettings):
    alpha: float = Field(0.05, gt=0, le=1)
    """A cluster's value is the mean of its samples, until the newest would weigh less than this."""
    clusters: int = Field(200, ge=1, le=2000)
    """The most clusters for each action and behaviour. Then a sample joins its best match."""
    width: float = Field(1, ge=1e-6, le=100)
    """The difference along one axis at which a match falls to `doubt`. An axis is 1 long."""
    doubt: float = Field(0.1, ge=0, lt=1)
    """The least that one axis multiplies a match by. At 0, one unseen bit rules a cluster out."""
    prior: float = Field(0, ge=0, le=1)
    """The weight of a value of 0 in each mean. It prevails where no cluster matches better."""
    least_match: float = Field(0.001, ge=0, lt=1)
    """A sample joins a cluster only if P(state | cluster) is above this."""
    value_gap: float = Field(2.5, gt=0, le=1e9)
    """A sample joins a cluster, or two clusters merge, only if their values are this close."""
    merge_distance: float = Field(0.9, ge=0, le=100)
    """Two clusters merge only if their centres are this close."""

    def store(self, space: Space, actions: int, rng: np.random.Generator) -> Clusters:
        groups = space.copies * actions
        return Clusters(
            space,
            centres=_aligned_zeros(groups, len(space.importance), self.clusters),
            cluster_values=np.zeros((groups, self.clusters)),
            members=np.zeros((groups, self.clusters)),
            held=np.zeros(groups, np.int64),
            likeness=Likeness(**self.model_dump(include=set(Likeness._fields))),
            alpha=self.alpha,
            matches=_aligned_zeros(self.clusters),
            result=np.zeros(actions),
        )


def _aligned_zeros(*shape: int) -> Floats:
    """Return zeros that start on a cache line, so that a vector of them is read in one load."""
    size = math.prod(shape)
    room = np.zeros(size + CACHE_LINE_BYTES // FLOAT_BYTES)
    first = (-room.ctypes.data % CACHE_LINE_BYTES) // FLOAT_BYTES
    return room[first : first + size].reshape(shape)

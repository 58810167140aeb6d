"""Travel times over one-way roads."""

import heapq
from collections import defaultdict


def travel_times(roads, start):
    """Return the least minutes to each place that can be reached. A road is (from, to, minutes)."""
    leaving = defaultdict(list)
    for origin, target, minutes in roads:
        leaving[origin].append((target, minutes))
    best, waiting = {start: 0}, [(0, start)]
    while waiting:
        so_far, place = heapq.heappop(waiting)
        for target, minutes in leaving[place]:
            if target not in best:
                best[target] = so_far + minutes
                heapq.heappush(waiting, (best[target], target))
    return best

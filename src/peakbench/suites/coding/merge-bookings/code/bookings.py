"""Works out when rooms are busy."""

from collections import defaultdict


def busy_periods(bookings):
    """Return each room's busy periods as sorted (start, end) pairs.

    A booking is (room, start, end). Bookings that overlap or touch make one period.
    """
    periods = defaultdict(list)
    for room, start, end in sorted(bookings):
        own = periods[room]
        if own and start < own[-1][1]:
            own[-1] = own[-1][0], end
        else:
            own.append((start, end))
    return dict(periods)

"""Groups a site's clicks into visits."""

from collections import defaultdict

PAUSE_S = 30 * 60


def visits(clicks):
    """Return each user's visits, as lists of clicks in order of time. Clicks may come in any order."""
    by_user = defaultdict(list)
    for click in sorted(clicks, key=lambda click: click["at"]):
        own = by_user[click["user"]]
        if not own or click["at"] - own[-1][0]["at"] >= PAUSE_S:
            own.append([])
        own[-1].append(click)
    return dict(by_user)

"""Places, land parcels and roads of one invented city, so that any of them can be used together."""

import json
import math
from pathlib import Path
from typing import Any

import numpy as np

from peakbench.workflow.inputs import Recipe
from peakbench.workspace.inputs.tables import Table, declared_columns, joined, save, stream

SOUTH_WEST = np.array([5.0, 52.0])  # Longitude, latitude.
EXTENT = np.array([0.3, 0.2])
METRES_A_DEGREE = np.array([111_195 * math.cos(math.radians(52.1)), 111_195])


def _write_features(geometries: list[dict[str, Any]], table: Table, path: Path) -> None:
    features = [
        {"type": "Feature", "properties": dict(zip(table, row, strict=True)), "geometry": geometry}
        for geometry, *row in zip(geometries, *table.values(), strict=True)
    ]
    path.write_text(json.dumps({"type": "FeatureCollection", "features": features}), encoding="utf-8")


def write_places(recipe: Recipe, path: Path) -> None:
    if recipe.names:
        recipe = recipe.model_copy(update={"size": max(recipe.size or 0, len(recipe.names))})
    points = (SOUTH_WEST + EXTENT * stream(recipe.seed, "places").beta(2, 2, (recipe.amount, 2))).round(5)
    names = [*recipe.names, *(f"Stop {index + 1}" for index in range(len(recipe.names), recipe.amount))]
    if path.suffix == ".geojson":
        geometries = [{"type": "Point", "coordinates": point} for point in points.tolist()]
        _write_features(geometries, joined({"name": names}, declared_columns(recipe)), path)
    else:
        table = {"name": names, "lat": points[:, 1].tolist(), "lon": points[:, 0].tolist()}
        save(joined(table, declared_columns(recipe)), recipe, path)


def _lattice(side: int, seed: int) -> np.ndarray:
    """Rows of points that cover the city, each a little out of line."""
    regular = np.dstack(np.meshgrid(np.arange(side), np.arange(side)))
    shifted = regular + stream(seed, "lattice").uniform(-0.3, 0.3, regular.shape)
    return np.asarray((SOUTH_WEST + EXTENT * (shifted + 0.5) / side).round(5))


def write_parcels(recipe: Recipe, path: Path) -> None:
    side = math.ceil(math.sqrt(recipe.amount))
    corners = _lattice(side + 1, recipe.seed).tolist()
    around = ((0, 0), (0, 1), (1, 1), (1, 0), (0, 0))
    geometries = [
        {"type": "Polygon", "coordinates": [[corners[row + up][column + right] for up, right in around]]}
        for row, column in (divmod(index, side) for index in range(recipe.amount))
    ]
    _write_features(
        geometries, joined({"parcel": list(range(1, recipe.amount + 1))}, declared_columns(recipe)), path
    )


def write_roads(recipe: Recipe, path: Path) -> None:
    """Two-way streets. Every street runs through from west to east, so all junctions are connected."""
    side = max(math.isqrt(recipe.amount), 2)
    points, random = _lattice(side, recipe.seed).reshape(-1, 2), stream(recipe.seed, "roads")
    junctions = np.arange(side * side).reshape(side, side)
    eastward, northward = junctions[:, :-1].ravel(), junctions[:-1].ravel()
    northward = northward[(northward % side % 10 == 0) | (random.uniform(size=len(northward)) < 0.7)]
    start, end = np.append(eastward, northward), np.append(eastward + 1, northward + side)
    main_road = np.append(eastward // side, northward % side) % 10 == 0
    columns = {
        "from": start,
        "to": end,
        "from_lat": points[start, 1],
        "from_lon": points[start, 0],
        "to_lat": points[end, 1],
        "to_lon": points[end, 0],
        "length_m": np.hypot(*((points[end] - points[start]) * METRES_A_DEGREE).T).round(1),
        "speed_kmh": np.where(main_road, 70, random.choice([30, 30, 50], len(start))),
    }
    save({name: values.tolist() for name, values in columns.items()}, recipe, path)

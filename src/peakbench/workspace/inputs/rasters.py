"""A GeoTIFF of heights, over the same city as the other maps."""

from pathlib import Path

import numpy as np
from PIL import Image, TiffImagePlugin

from peakbench.workflow.inputs import Recipe
from peakbench.workspace.inputs.maps import EXTENT, SOUTH_WEST
from peakbench.workspace.inputs.tables import stream

_PIXEL_SCALE, _TIE_POINT, _GEO_KEYS = 33550, 33922, 34735
# A header, then three keys: geographic coordinates, a pixel is an area, and the system is EPSG:4326.
_WGS_84 = (1, 1, 0, 3, 1024, 0, 1, 2, 1025, 0, 1, 1, 2048, 0, 1, 4326)
_WAVES = 12


def write_elevation(recipe: Recipe, path: Path) -> None:
    """Hills in whole centimetres. The seed fixes the landscape, and the size only its resolution."""
    width, height = recipe.amount, max(recipe.amount * 2 // 3, 1)
    random = stream(recipe.seed, "elevation")
    lengths = np.arange(1, _WAVES + 1)
    across, down = (
        np.sin(np.outer(np.linspace(0, 4, pixels), lengths) + random.uniform(0, 2 * np.pi, _WAVES))
        for pixels in (width, height)
    )
    centimetres = 5000 + (down * 1500 / lengths) @ across.T + random.randint(-9, 10, (height, width))
    west, south = SOUTH_WEST.tolist()
    east_west, north_south = EXTENT.tolist()
    tags = {
        _PIXEL_SCALE: (east_west / width, north_south / height, 0.0),
        _TIE_POINT: (0.0, 0.0, 0.0, west, south + north_south, 0.0),
        _GEO_KEYS: _WGS_84,
    }
    # In one strip, a reader would have to load all of it for any part.
    metres = Image.fromarray((centimetres.round() / 100).astype(np.float32))
    metres.save(path, tiffinfo=tags | {TiffImagePlugin.ROWSPERSTRIP: 16})

# Code and map tools, each at five sizes.
- server: eslint
  tool: lint-files
  arguments: {filePaths: ["${workspace}/bundle-${size}.js"]}
  inputs:
    "bundle-${size}.js": {kind: javascript}
    eslint.config.mjs: "export default [{ rules: { 'no-var': 'error', 'no-shadow': 'error', 'prefer-const': 'error' } }];\n"
  sizes: [250, 500, 1000, 2000, 4000]
- server: pychecks
  tool: list_symbols
  arguments: {file: "client_${size}.py"}
  inputs:
    "client_${size}.py": {kind: python}
  sizes: [200, 400, 800, 1600, 3200]
- server: gdal
  tool: vector_convert
  arguments: {uri: "${workspace}/land-${size}.geojson", output: "${workspace}/land-${size}.gpkg"}
  inputs:
    "land-${size}.geojson": {kind: parcels, columns: {use: [farm, housing, woodland]}}
  sizes: [5000, 10000, 20000, 40000, 80000]
- server: gis
  tool: hillshade
  arguments: {raster_path: "heights-${size}.tif", output_path: "relief-${size}.tif"}
  inputs:
    "heights-${size}.tif": {kind: elevation}
  sizes: [1500, 2100, 3000, 4200, 6000]
- server: gis
  tool: sjoin_nearest_gpd
  arguments: {left_path: "homes-${size}.geojson", right_path: desks.geojson, output_path: "nearest-${size}.geojson"}
  inputs:
    "homes-${size}.geojson": {kind: places, columns: {people: 1..6}}
    desks.geojson: {kind: places, size: 300, seed: 1}
  sizes: [7500, 15000, 30000, 60000, 120000]
- server: gdal
  tool: raster_stats
  arguments: {uri: "${workspace}/heights-${size}.tif"}
  inputs:
    "heights-${size}.tif": {kind: elevation}
  sizes: [2000, 2800, 4000, 5600, 8000]

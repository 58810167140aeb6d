format: 1
tier: easy
category: life services
task: >-
  Neighbours say that the ground round the quarry has moved. Subtract the survey before.tif from after.tif as
  change.tif. From that make a tiled, deflate-compressed copy with overviews 2, 4 and 8 for our website
  (change-web.tif), a shaded picture (change-shaded.tif), and a copy in EPSG:28992 with Lanczos resampling for
  the surveyor (change-grid.tif).
inputs:
  before.tif: {kind: elevation, size: 6000, small_size: 60}
  after.tif: {kind: elevation, size: 6000, small_size: 60, seed: 1}
steps:
  change:
    server: gis
    tool: raster_algebra
    purpose: Take the difference between the surveys.
    arguments: {raster1: after.tif, raster2: before.tif, band_index: 1, operation: subtract, destination: change.tif}
    intended_needs: []
  web:
    server: gdal
    tool: raster_convert
    purpose: Make the website's copy.
    arguments: {uri: '${workspace}/change.tif', output: '${workspace}/change-web.tif', options: {compression: deflate, tiled: true, overviews: [2, 4, 8]}}
    intended_needs: [change]
  shade:
    server: gis
    tool: hillshade
    purpose: Make the movement visible.
    arguments: {raster_path: change.tif, output_path: change-shaded.tif}
    intended_needs: [change]
  grid:
    server: gis
    tool: reproject_raster
    purpose: Make the surveyor's copy.
    arguments: {source: change.tif, target_crs: EPSG:28992, destination: change-grid.tif, resampling: lanczos}
    intended_needs: [change]
checks:
  - {file: change-web.tif, image: width, equals: 6000}
  - {file: change-shaded.tif, image: colours, at_least: 2}
  - {file: change-grid.tif, image: height, at_least: 4100}

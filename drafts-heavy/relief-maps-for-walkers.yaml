format: 1
tier: easy
category: life services
task: >-
  Our walking club's map app needs new layers from heights.tif. Make a shaded relief, relief.tif, and a tiled,
  deflate-compressed copy of it with overviews 2, 4 and 8, relief-app.tif. Make the same kind of copy of the
  heights as heights-app.tif. The printer wants the heights in EPSG:28992, resampled bilinearly, as
  heights-print.tif.
inputs:
  heights.tif: {kind: elevation, size: 6000, small_size: 60}
steps:
  shade:
    server: gis
    tool: hillshade
    purpose: Light the hills from the north-west.
    arguments: {raster_path: heights.tif, output_path: relief.tif}
    intended_needs: []
  relief:
    server: gdal
    tool: raster_convert
    purpose: Make the app's shading layer.
    arguments: {uri: '${workspace}/relief.tif', output: '${workspace}/relief-app.tif', options: {compression: deflate, tiled: true, overviews: [2, 4, 8]}}
    intended_needs: [shade]
  heights:
    server: gdal
    tool: raster_convert
    purpose: Make the app's height layer.
    arguments: {uri: '${workspace}/heights.tif', output: '${workspace}/heights-app.tif', options: {compression: deflate, tiled: true, overviews: [2, 4, 8]}}
    intended_needs: []
  print:
    server: gis
    tool: reproject_raster
    purpose: Put the heights on the national grid.
    arguments: {source: heights.tif, target_crs: EPSG:28992, destination: heights-print.tif, resampling: bilinear}
    intended_needs: []
checks:
  - {file: relief-app.tif, image: likeness relief.tif, at_least: 0.99}
  - {file: heights-app.tif, image: width, equals: 6000}
  - {file: heights-print.tif, image: height, at_least: 4100}

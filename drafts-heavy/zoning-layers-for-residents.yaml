format: 1
tier: easy
category: life services
task: >-
  The residents' association wants three layers from land.geojson: the plots merged by their use, as
  uses.geojson and also as the GeoPackage uses.gpkg; the plots cut along the boundaries of wards.geojson, as
  by-ward.geojson; and the plots simplified with a tolerance of 0.0001 for phones, as light.geojson.
inputs:
  land.geojson: {kind: parcels, size: 50000, small_size: 36, columns: {use: [farm, housing, woodland]}}
  wards.geojson: {kind: parcels, size: 400, small_size: 4, seed: 1}
steps:
  merge:
    server: gis
    tool: dissolve_gpd
    purpose: Join the plots of each use.
    arguments: {gdf_path: land.geojson, by: use, output_path: uses.geojson}
    intended_needs: []
  package:
    server: gdal
    tool: vector_convert
    purpose: Make the GeoPackage of uses.
    arguments: {uri: '${workspace}/uses.geojson', output: '${workspace}/uses.gpkg'}
    intended_needs: [merge]
  cut:
    server: gis
    tool: overlay_gpd
    purpose: Split the plots among the wards.
    arguments: {gdf1_path: land.geojson, gdf2_path: wards.geojson, how: intersection, output_path: by-ward.geojson}
    intended_needs: []
  thin:
    server: gdal
    tool: vector_simplify
    purpose: Make the layer for phones.
    arguments: {uri: '${workspace}/land.geojson', output: '${workspace}/light.geojson', tolerance: 0.0001}
    intended_needs: []
checks:
  - {file: uses.gpkg, sql: select use from uses order by 1, equals: [farm, housing, woodland]}
  - {file: by-ward.geojson, contains: [parcel_2, woodland], min_bytes: 10000000}
  - {file: light.geojson, json: features.49999.properties.parcel, equals: 50000}

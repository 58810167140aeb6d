format: 1
tier: easy
category: life services
task: >-
  Cable works are coming. Draw a root zone of 0.00005 degrees round each of trees.geojson as roots.gpkg, and
  intersect those with the work sites in works.geojson as at-risk.gpkg. For the leaflets, join each of
  homes.geojson to its nearest of the information points in desks.geojson, as leaflets.geojson. Convert
  land.geojson to land.gpkg for the contractor.
inputs:
  trees.geojson: {kind: places, size: 60000, small_size: 60, seed: 5}
  works.geojson: {kind: parcels, size: 400, small_size: 4, seed: 1}
  homes.geojson: {kind: places, size: 150000, small_size: 60, columns: {people: 1..6}}
  desks.geojson: {kind: places, size: 300, small_size: 5, seed: 1}
  land.geojson: {kind: parcels, size: 50000, small_size: 36, columns: {use: [farm, housing, woodland]}}
steps:
  roots:
    server: gdal
    tool: vector_buffer
    purpose: Draw a zone round each tree.
    arguments: {uri: '${workspace}/trees.geojson', output: '${workspace}/roots.gpkg', distance: 5e-05}
    intended_needs: []
  risk:
    server: gis
    tool: overlay_gpd
    purpose: Find the roots within each site.
    arguments: {gdf1_path: roots.gpkg, gdf2_path: works.geojson, how: intersection, output_path: at-risk.gpkg}
    intended_needs: [roots]
  leaflets:
    server: gis
    tool: sjoin_nearest_gpd
    purpose: Tell each home where to ask.
    arguments: {left_path: homes.geojson, right_path: desks.geojson, output_path: leaflets.geojson}
    intended_needs: []
  plots:
    server: gdal
    tool: vector_convert
    purpose: Make the contractor's copy of the plots.
    arguments: {uri: '${workspace}/land.geojson', output: '${workspace}/land.gpkg'}
    intended_needs: []
checks:
  - {file: at-risk.gpkg, sql: select count(distinct name) from "at-risk", at_least: 59000}
  - {file: leaflets.geojson, contains: [name_right, Stop 150000]}
  - {file: land.gpkg, sql: select count(*) from land, equals: 50000}

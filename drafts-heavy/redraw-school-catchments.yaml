format: 1
tier: medium
category: life services
task: >-
  For the parents' evening: send each of pupils.csv to the quickest of schools.csv on roads.csv, in
  places.csv. Put the number of pupils and their mean minutes for each school in totals.csv, and on a new
  sheet Totals of governors.xlsx. For the wall maps, merge land.geojson by use as uses.geojson, and draw 0.001
  degrees round each of crossings.geojson as safe.gpkg.
inputs:
  roads.csv: {kind: roads, size: 400000, small_size: 400}
  pupils.csv: {kind: places, size: 1000, small_size: 8, seed: 2}
  schools.csv: {kind: places, seed: 3, size: 3, names: [North, South, East]}
  governors.xlsx: {kind: table, size: 12, columns: {governor: name, email: email}}
  land.geojson: {kind: parcels, size: 30000, small_size: 36, columns: {use: [farm, housing, woodland]}}
  crossings.geojson: {kind: places, size: 60000, small_size: 60, seed: 5}
steps:
  assign:
    server: routing
    tool: assign_to_nearest
    purpose: Give each pupil a school.
    arguments: {roads: roads.csv, stops: pupils.csv, depots: schools.csv, output: places.csv}
    intended_needs: []
  totals:
    server: duckdb
    tool: execute_query
    purpose: Sum up each school's intake.
    arguments: {sql: "COPY (SELECT depot AS school, count(*) AS pupils, round(avg(minutes), 1) AS minutes FROM 'places.csv' GROUP BY 1 ORDER BY 1) TO 'totals.csv'"}
    intended_needs: [assign]
  sheet:
    server: excel
    tool: import_csv
    purpose: Add the intake to the governors' workbook.
    arguments: {path: governors.xlsx, csv_path: totals.csv, sheet: Totals}
    intended_needs: [totals]
  uses:
    server: gis
    tool: dissolve_gpd
    purpose: Join the plots of each use.
    arguments: {gdf_path: land.geojson, by: use, output_path: uses.geojson}
    intended_needs: []
  safe:
    server: gdal
    tool: vector_buffer
    purpose: Draw a zone round each crossing.
    arguments: {uri: '${workspace}/crossings.geojson', output: '${workspace}/safe.gpkg', distance: 0.001}
    intended_needs: []
checks:
  - {file: totals.csv, sql: select sum(pupils) from data, equals: 1000}
  - {file: governors.xlsx, cell: Totals!A4, equals: South}
  - {file: uses.geojson, json: features.2.properties.use, equals: woodland}
  - {file: safe.gpkg, sql: select count(*) from safe, equals: 60000}

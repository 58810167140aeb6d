format: 1
tier: medium
category: life services
task: >-
  We are thinking of buying a house at 52.08 N, 5.1 E. Smooth heights.tif with a 3 by 3 mean as smooth.tif,
  and put its lowest and median heights in house.md. Add the driving minutes on roads.csv to my work at 52.17
  N, 5.26 E, and the first 1,000 characters of the water board's report,
  http://127.0.0.1:8750/files/water.html. Convert land.geojson to land.gpkg for our surveyor.
inputs:
  heights.tif: {kind: elevation, size: 1600, small_size: 60}
  roads.csv: {kind: roads, size: 400000, small_size: 400}
  water.html: {kind: document, size: 3000, small_size: 10, title: Water board report, topics: [farming]}
  land.geojson: {kind: parcels, size: 50000, small_size: 36, columns: {use: [farm, housing, woodland]}}
steps:
  smooth:
    server: gis
    tool: focal_statistics
    purpose: Even out the survey's noise.
    arguments: {raster_path: heights.tif, statistic: mean, size: 3, output_path: smooth.tif}
    intended_needs: []
  levels:
    server: gdal
    tool: raster_stats
    purpose: Find how low the ground lies.
    arguments: {uri: '${workspace}/smooth.tif'}
    intended_needs: [smooth]
  commute:
    server: routing
    tool: fastest_route
    purpose: Time the drive to work.
    arguments: {roads: roads.csv, from_lat: 52.08, from_lon: 5.1, to_lat: 52.17, to_lon: 5.26}
    intended_needs: []
  report:
    server: fetch
    tool: fetch
    purpose: Read the water board's opening.
    arguments: {url: http://127.0.0.1:8750/files/water.html, max_length: 1000}
    intended_needs: []
  plots:
    server: gdal
    tool: vector_convert
    purpose: Make the surveyor's copy of the plots.
    arguments: {uri: '${workspace}/land.geojson', output: '${workspace}/land.gpkg'}
    intended_needs: []
  notes:
    server: files
    tool: write_file
    purpose: Write our notes on the house.
    arguments:
      path: "house.md"
      content: |
        - Lowest: ${steps.levels.data.band_stats.0.min} m
        - Median: ${steps.levels.data.band_stats.0.median} m
        - Commute: ${steps.commute.data.minutes} minutes

        ${steps.report.text}
    intended_needs: [levels, commute, report]
checks:
  - {file: house.md, contains: water.html}
  - {file: land.gpkg, sql: select count(*) from land, equals: 50000}

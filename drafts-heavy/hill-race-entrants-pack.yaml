format: 1
tier: hard
category: life services
task: >-
  Make the pack for our hill race. Shade heights.tif as relief.tif, shrink that to 1,600 pixels across as
  relief.png, and caption it "Hill race 2026" as map.png. Locate the checkpoints 12 Mill Street, 4 Harbour
  Road and 90 Orchard Lane in checkpoints.csv, and plan the marshals' round trip through them on roads.csv as
  marshals.csv. In race.md give that trip's minutes, the greatest height in heights.tif, the first 1,000
  characters of http://127.0.0.1:8750/files/rules.html, and the centre's bookings from 11 to 12 July 2026. Zip
  map.png and race.md as pack.zip.
quotas: maps_api=4/3s
inputs:
  heights.tif: {kind: elevation, size: 7000, small_size: 60}
  roads.csv: {kind: roads, size: 400000, small_size: 400}
  rules.html: {kind: document, size: 5000, small_size: 10, title: Race rules, topics: [travel]}
  calendar.ics: {kind: calendar, size: 12000, small_size: 50, facts: [Fire drill]}
steps:
  shade:
    server: gis
    tool: hillshade
    purpose: Light the hills from the north-west.
    arguments: {raster_path: heights.tif, output_path: relief.tif}
    intended_needs: []
  shrink:
    server: images
    tool: resize_image
    purpose: Bring the relief down to a page's size.
    arguments: {image: relief.tif, output: relief.png, width: 1600}
    intended_needs: [shade]
  caption:
    server: images
    tool: add_caption
    purpose: Title the map.
    arguments: {image: relief.png, text: Hill race 2026, output: map.png}
    intended_needs: [shrink]
  summit:
    server: gdal
    tool: raster_stats
    purpose: Find the highest point.
    arguments: {uri: '${workspace}/heights.tif'}
    intended_needs: []
  locate:
    server: city
    tool: geocode_many
    purpose: Put the checkpoints on the map.
    arguments: {addresses: [12 Mill Street, 4 Harbour Road, 90 Orchard Lane], output: checkpoints.csv}
    intended_needs: []
  marshals:
    server: routing
    tool: plan_round_trip
    purpose: Order the marshals' drive.
    arguments: {roads: roads.csv, stops: checkpoints.csv, output: marshals.csv}
    intended_needs: [locate]
  rules:
    server: fetch
    tool: fetch
    purpose: Read the federation's rules.
    arguments: {url: http://127.0.0.1:8750/files/rules.html, max_length: 1000}
    intended_needs: []
  bookings:
    server: calendar
    tool: get_events_range
    purpose: See who shares the changing rooms.
    arguments: {start_date: '2026-07-11', end_date: '2026-07-12'}
    intended_needs: []
  sheet:
    server: files
    tool: write_file
    purpose: Write the entrants' sheet.
    arguments:
      path: "race.md"
      content: |
        # Hill race

        - Summit: ${steps.summit.data.band_stats.0.max} m
        - Marshals' round: ${steps.marshals.data.minutes} minutes

        ${steps.rules.text}

        ${steps.bookings.text}
    intended_needs: [summit, marshals, rules, bookings]
  pack:
    server: archives
    tool: create_zip
    purpose: Bundle the pack.
    arguments: {paths: [map.png, race.md], output: pack.zip}
    intended_needs: [caption, sheet]
checks:
  - {file: map.png, image: width, equals: 1600}
  - {file: pack.zip, contains: [map.png, rules.html, 2026-07-11T]}

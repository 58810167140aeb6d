format: 1
tier: medium
category: life services
task: >-
  Help me plan the summer fair. In fair.md put all of the community centre's bookings from 4 to 5 July 2026,
  the driest of the next 7 days at 52.1 N, 5.15 E, and which of sites.csv reaches most of the town within 10
  minutes on roads.csv (keep that table as reach.csv). Join each of homes.geojson to its nearest of
  bus-stops.geojson as shuttle.geojson.
quotas: maps_api=4/3s
inputs:
  calendar.ics: {kind: calendar, size: 20000, small_size: 50, facts: [Fire drill]}
  roads.csv: {kind: roads, size: 400000, small_size: 400}
  sites.csv: {kind: places, size: 45, small_size: 5, seed: 1}
  homes.geojson: {kind: places, size: 150000, small_size: 60, columns: {people: 1..6}}
  bus-stops.geojson: {kind: places, size: 300, small_size: 5, seed: 1}
steps:
  bookings:
    server: calendar
    tool: get_events_range
    purpose: See what else is on that weekend.
    arguments: {start_date: '2026-07-04', end_date: '2026-07-05'}
    intended_needs: []
  weather:
    server: city
    tool: get_forecast
    purpose: Get the week's weather.
    arguments: {lat: 52.1, lon: 5.15, days: 7}
    intended_needs: []
  site:
    server: routing
    tool: service_areas
    purpose: Find the easiest site to reach.
    arguments: {roads: roads.csv, stops: sites.csv, minutes: 10, output: reach.csv}
    intended_needs: []
  shuttle:
    server: gis
    tool: sjoin_nearest_gpd
    purpose: Give each home its shuttle stop.
    arguments: {left_path: homes.geojson, right_path: bus-stops.geojson, output_path: shuttle.geojson}
    intended_needs: []
  notes:
    server: files
    tool: write_file
    purpose: Write the committee's notes.
    arguments:
      path: "fair.md"
      content: |
        # Fair

        - Site: ${steps.site.data.best}
        - Driest day: ${steps.weather.data.driest.date}

        ${steps.bookings.text}
    intended_needs: [bookings, weather, site]
checks:
  - {file: fair.md, contains: [2026-07-04T, Choir]}
  - {file: shuttle.geojson, contains: [name_right, Stop 150000]}

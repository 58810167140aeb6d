format: 1
tier: hard
category: life services
task: >-
  A heatwave is coming. Write heat.md, and a Word version heat.docx, with: the rain over 5 days at 52.1 N,
  5.15 E; the most people that any one of taps.geojson must serve if each of homes.geojson goes to the nearest
  (keep the join as served.geojson), and their litres at 3 each; the busiest of cool-rooms.csv if each of
  frail.csv is driven to the quickest on roads.csv (keep lifts.csv); the centre's bookings from 2 to 3 July
  2026; and the hours to set up, when delivery takes 2, then fans 3 and beds 5 side by side. Save the
  calendar's weekly series as regulars.json.
quotas: maps_api=4/3s
inputs:
  homes.geojson: {kind: places, size: 150000, small_size: 60, columns: {people: 1..6}}
  taps.geojson: {kind: places, size: 300, small_size: 5, seed: 1}
  roads.csv: {kind: roads, size: 400000, small_size: 400}
  frail.csv: {kind: places, size: 1000, small_size: 8, seed: 2}
  cool-rooms.csv: {kind: places, seed: 3, size: 3, names: [North, South, East]}
  calendar.ics: {kind: calendar, size: 12000, small_size: 50, facts: [Fire drill]}
steps:
  rain:
    server: city
    tool: get_forecast
    purpose: Get the coming days' weather.
    arguments: {lat: 52.1, lon: 5.15, days: 5}
    intended_needs: []
  join:
    server: gis
    tool: sjoin_nearest_gpd
    purpose: Give each home its water tap.
    arguments: {left_path: homes.geojson, right_path: taps.geojson, output_path: served.geojson}
    intended_needs: []
  most:
    server: duckdb
    tool: execute_query
    purpose: Find the greatest demand on one tap.
    arguments: {sql: "SELECT sum(p.people)::INT FROM (SELECT unnest(features).properties AS p FROM read_json('served.geojson', maximum_object_size = 200000000)) GROUP BY p.name_right ORDER BY 1 DESC LIMIT 1"}
    intended_needs: [join]
  litres:
    server: calculator
    tool: calculate
    purpose: Turn people into litres.
    arguments: {expression: '${steps.most.data.rows.0.0} * 3'}
    intended_needs: [most]
  lifts:
    server: routing
    tool: assign_to_nearest
    purpose: Give each frail resident a cool room.
    arguments: {roads: roads.csv, stops: frail.csv, depots: cool-rooms.csv, output: lifts.csv}
    intended_needs: []
  bookings:
    server: calendar
    tool: get_events_range
    purpose: List the bookings on the hottest days.
    arguments: {start_date: '2026-07-02', end_date: '2026-07-03'}
    intended_needs: []
  regulars:
    server: calendar
    tool: list_recurring_events
    purpose: List the regular groups.
    arguments: {}
    intended_needs: []
  keep:
    server: files
    tool: write_file
    purpose: Save the groups to telephone.
    arguments: {path: regulars.json, content: '${steps.regulars.text}'}
    intended_needs: [regulars]
  setup:
    server: solver
    tool: solve_scheduling_problem
    purpose: Find the quickest way to set up.
    arguments: {tasks: [{id: delivery, duration: 2}, {id: fans, duration: 3, dependencies: [delivery]}, {id: beds, duration: 5, dependencies: [delivery]}]}
    intended_needs: []
  plan:
    server: files
    tool: write_file
    purpose: Write the plan.
    arguments:
      path: "heat.md"
      content: |
        # Heatwave

        - Rain: ${steps.rain.data.total_rain_mm} mm
        - Busiest tap: ${steps.most.data.rows.0.0} people, ${steps.litres.text} litres
        - Busiest room: ${steps.lifts.data.busiest}
        - Setting up: ${steps.setup.data.makespan} hours

        ```
        ${steps.bookings.text}
        ```
    intended_needs: [rain, litres, lifts, bookings, setup]
  word:
    server: pandoc
    tool: convert-contents
    purpose: Make the council's copy.
    arguments: {input_file: heat.md, output_format: docx, output_file: heat.docx}
    intended_needs: [plan]
checks:
  - {file: heat.docx, contains: [7 hours, Fire drill]}
  - {file: regulars.json, json: count, equals: 239}

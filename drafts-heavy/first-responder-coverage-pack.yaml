format: 1
tier: easy
category: life services
task: >-
  For the volunteer first responders, on roads.csv: tabulate the driving times between all of posts.csv as
  times.csv, the share of the town that each of candidates.csv reaches in 10 minutes as reach.csv, and which
  of stations.csv is nearest to each of care-homes.csv as nearest.csv. Zip the three tables as coverage.zip.
inputs:
  roads.csv: {kind: roads, size: 400000, small_size: 400}
  posts.csv: {kind: places, size: 60, small_size: 5}
  candidates.csv: {kind: places, size: 45, small_size: 5, seed: 1}
  care-homes.csv: {kind: places, size: 300, small_size: 5, seed: 2}
  stations.csv: {kind: places, seed: 3, size: 3, names: [North, South, East]}
steps:
  times:
    server: routing
    tool: travel_time_matrix
    purpose: Time the drive between every two posts.
    arguments: {roads: roads.csv, stops: posts.csv, output: times.csv}
    intended_needs: []
  reach:
    server: routing
    tool: service_areas
    purpose: See how much each new site would cover.
    arguments: {roads: roads.csv, stops: candidates.csv, minutes: 10, output: reach.csv}
    intended_needs: []
  nearest:
    server: routing
    tool: assign_to_nearest
    purpose: Give each care home its station.
    arguments: {roads: roads.csv, stops: care-homes.csv, depots: stations.csv, output: nearest.csv}
    intended_needs: []
  pack:
    server: archives
    tool: create_zip
    purpose: Bundle the tables.
    arguments: {paths: [times.csv, reach.csv, nearest.csv], output: coverage.zip}
    intended_needs: [times, reach, nearest]
checks:
  - {file: times.csv, sql: select count(*) from data, equals: 3540}
  - {file: coverage.zip, contains: ['origin,destination', covered_pct, 'Stop 300,']}

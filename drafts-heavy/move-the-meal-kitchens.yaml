format: 1
tier: easy
category: life services
task: >-
  Our meal service moves to three kitchens: 12 Mill Street, 4 Harbour Road and 90 Orchard Lane. Save their
  positions as kitchens.csv. On roads.csv, give each of clients.csv its quickest kitchen in rounds.csv, and
  write how much of the town each kitchen reaches in 12 minutes to reach.csv. Also plan the van's round trip
  through suppliers.csv as van.csv.
quotas: maps_api=4/3s
inputs:
  roads.csv: {kind: roads, size: 400000, small_size: 400}
  clients.csv: {kind: places, size: 1000, small_size: 8, seed: 2}
  suppliers.csv: {kind: places, size: 40, small_size: 5, seed: 4}
steps:
  locate:
    server: city
    tool: geocode_many
    purpose: Put the kitchens on the map.
    arguments: {addresses: [12 Mill Street, 4 Harbour Road, 90 Orchard Lane], output: kitchens.csv}
    intended_needs: []
  share:
    server: routing
    tool: assign_to_nearest
    purpose: Divide the clients among the kitchens.
    arguments: {roads: roads.csv, stops: clients.csv, depots: kitchens.csv, output: rounds.csv}
    intended_needs: [locate]
  reach:
    server: routing
    tool: service_areas
    purpose: See how far a meal stays warm.
    arguments: {roads: roads.csv, stops: kitchens.csv, minutes: 12, output: reach.csv}
    intended_needs: [locate]
  van:
    server: routing
    tool: plan_round_trip
    purpose: Order the van's collections.
    arguments: {roads: roads.csv, stops: suppliers.csv, output: van.csv}
    intended_needs: []
checks:
  - {file: rounds.csv, sql: 'select count(*), count(distinct depot) from data', equals: [[1000, 3]]}
  - {file: reach.csv, contains: [12 Mill Street, 4 Harbour Road, 90 Orchard Lane]}
  - {file: van.csv, sql: select count(distinct name) from data, equals: 40}

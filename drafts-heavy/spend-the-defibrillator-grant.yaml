format: 1
tier: medium
category: life services
task: >-
  We have 5,000 euros for defibrillators. One costs 2,000 at the Library, 2,800 at the Market and 2,400 at the
  Station (sites.geojson). Join each of homes.geojson to its nearest site as served.geojson, add up the people
  for each site, and choose the sites that serve most people within the grant. Write the choice and its number
  of people in grant.csv. Also draw 0.002 degrees round each of volunteers.geojson as on-foot.gpkg, and
  tabulate the driving times between posts.csv on roads.csv as times.csv.
inputs:
  homes.geojson: {kind: places, size: 250000, small_size: 60, columns: {people: 1..6}}
  sites.geojson: {kind: places, size: 3, seed: 3, names: [Library, Market, Station]}
  volunteers.geojson: {kind: places, size: 60000, small_size: 60, seed: 5}
  roads.csv: {kind: roads, size: 400000, small_size: 400}
  posts.csv: {kind: places, size: 20, small_size: 5}
steps:
  join:
    server: gis
    tool: sjoin_nearest_gpd
    purpose: Give each home its nearest site.
    arguments: {left_path: homes.geojson, right_path: sites.geojson, output_path: served.geojson}
    intended_needs: []
  people:
    server: duckdb
    tool: execute_query
    purpose: Add up the people near each site.
    arguments: {sql: "SELECT p.name_right, sum(p.people)::INT FROM (SELECT unnest(features).properties AS p FROM read_json('served.geojson', maximum_object_size = 200000000)) GROUP BY 1 ORDER BY 1"}
    intended_needs: [join]
  choose:
    server: solver
    tool: solve_budget_allocation
    purpose: Pick the best sites that we can afford.
    arguments: {items: [{id: Library, cost: 2000, value: '${steps.people.data.rows.0.1}'}, {id: Market, cost: 2800, value: '${steps.people.data.rows.1.1}'}, {id: Station, cost: 2400, value: '${steps.people.data.rows.2.1}'}], budgets: [{resource: money, limit: 5000}]}
    intended_needs: [people]
  walk:
    server: gdal
    tool: vector_buffer
    purpose: Draw how far each volunteer can run.
    arguments: {uri: '${workspace}/volunteers.geojson', output: '${workspace}/on-foot.gpkg', distance: 0.002}
    intended_needs: []
  drive:
    server: routing
    tool: travel_time_matrix
    purpose: Time the drives between the posts.
    arguments: {roads: roads.csv, stops: posts.csv, output: times.csv}
    intended_needs: []
  note:
    server: duckdb
    tool: execute_query
    purpose: Write the proposal.
    arguments:
      sql: "COPY (SELECT ${steps.choose.data.total_value} AS people, '${steps.choose.data.selected_items}' AS sites) TO 'grant.csv'"
    intended_needs: [choose]
checks:
  - {file: on-foot.gpkg, sql: select count(*) from "on-foot", equals: 60000}
  - {file: times.csv, sql: select count(*) from data, equals: 380}
  - {file: grant.csv, contains: [Library, Station], lacks: Market, near: 737630}

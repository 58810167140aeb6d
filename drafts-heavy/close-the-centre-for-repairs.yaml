format: 1
tier: medium
category: life services
task: >-
  The community centre closes from 3 to 5 August 2026. In closure.md list the bookings of those days, and all
  the weekly series in the calendar. Say which of halls.csv is most central by road on roads.csv (keep the
  times as times.csv), and how many hours the work takes at best: clearing 4; then floor 16 and wiring 10 side
  by side; then painting 12.
inputs:
  calendar.ics: {kind: calendar, size: 12000, small_size: 50, facts: [Fire drill]}
  roads.csv: {kind: roads, size: 400000, small_size: 400}
  halls.csv: {kind: places, size: 60, small_size: 5}
steps:
  hit:
    server: calendar
    tool: get_events_range
    purpose: List the bookings that must move.
    arguments: {start_date: '2026-08-03', end_date: '2026-08-05'}
    intended_needs: []
  regulars:
    server: calendar
    tool: list_recurring_events
    purpose: List the regular groups.
    arguments: {}
    intended_needs: []
  hall:
    server: routing
    tool: travel_time_matrix
    purpose: Find the best-placed other hall.
    arguments: {roads: roads.csv, stops: halls.csv, output: times.csv}
    intended_needs: []
  work:
    server: solver
    tool: solve_scheduling_problem
    purpose: Find the shortest plan of work.
    arguments: {tasks: [{id: clearing, duration: 4}, {id: floor, duration: 16, dependencies: [clearing]}, {id: wiring, duration: 10, dependencies: [clearing]}, {id: painting, duration: 12, dependencies: [floor, wiring]}]}
    intended_needs: []
  notice:
    server: files
    tool: write_file
    purpose: Write the manager's plan.
    arguments:
      path: "closure.md"
      content: |
        # Closure

        - Work: ${steps.work.data.makespan} hours
        - Other hall: ${steps.hall.data.most_central}

        ${steps.hit.text}

        ${steps.regulars.text}
    intended_needs: [hit, regulars, hall, work]
checks:
  - {file: closure.md, contains: [32 hours, 2026-08-03T, booking-11951@example.org]}

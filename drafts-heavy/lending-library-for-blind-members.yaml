format: 1
tier: medium
category: life services
task: >-
  A blind member finds our lending library's page, http://127.0.0.1:8750/files/things.html, hard to use. Save
  its accessibility tree from Chrome DevTools as tree.txt, and count the lines in it that are a button. Put
  that count in visit.md, with the centre's bookings from 6 to 7 July 2026 and the driving minutes on
  roads.csv from the centre (52.1 N, 5.15 E) to her home (52.04 N, 5.05 E).
inputs:
  things.html: {kind: storefront, size: 2400, small_size: 5}
  calendar.ics: {kind: calendar, size: 12000, small_size: 50, facts: [Fire drill]}
  roads.csv: {kind: roads, size: 400000, small_size: 400}
steps:
  open:
    server: devtools
    tool: new_page
    purpose: Load the list of things to borrow.
    arguments: {url: http://127.0.0.1:8750/files/things.html}
    intended_needs: []
  tree:
    server: devtools
    tool: take_snapshot
    purpose: Record what her screen reader is given.
    arguments: {pageId: 2, filePath: '${workspace}/tree.txt'}
    intended_needs: [open]
  buttons:
    server: ripgrep
    tool: count-matches
    purpose: Count the buttons that she must pass.
    arguments: {pattern: \bbutton\b, path: tree.txt}
    intended_needs: [tree]
  bookings:
    server: calendar
    tool: get_events_range
    purpose: See when a room is free for a lesson.
    arguments: {start_date: '2026-07-06', end_date: '2026-07-07'}
    intended_needs: []
  drive:
    server: routing
    tool: fastest_route
    purpose: Time the drive to fetch her.
    arguments: {roads: roads.csv, from_lat: 52.1, from_lon: 5.15, to_lat: 52.04, to_lon: 5.05}
    intended_needs: []
  note:
    server: files
    tool: write_file
    purpose: Write the volunteer's note.
    arguments:
      path: "visit.md"
      content: |
        Buttons: ${steps.buttons.text}
        Drive: ${steps.drive.data.minutes} minutes

        ${steps.bookings.text}
    intended_needs: [buttons, bookings, drive]
checks:
  - {file: visit.md, contains: 2026-07-06T, near: 2400}

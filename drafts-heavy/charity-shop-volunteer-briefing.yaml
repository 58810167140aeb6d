format: 1
tier: medium
category: life services
task: >-
  Write briefing.md for the charity shop's volunteers. It needs the number of items on
  http://127.0.0.1:8750/files/shop.html that cost under 5, counted in Puppeteer; the full record of July
  2026's fire drill from the centre's calendar; and the minutes that a round trip through donors.csv takes on
  roads.csv, whose order goes in round.csv.
inputs:
  shop.html: {kind: storefront, size: 2000, small_size: 5}
  calendar.ics: {kind: calendar, size: 12000, small_size: 50, facts: [Fire drill]}
  roads.csv: {kind: roads, size: 400000, small_size: 400}
  donors.csv: {kind: places, size: 20, small_size: 5}
steps:
  open:
    server: puppeteer
    tool: puppeteer_navigate
    purpose: Load the shop's stock list.
    arguments: {url: http://127.0.0.1:8750/files/shop.html}
    intended_needs: []
  cheap:
    server: puppeteer
    tool: puppeteer_evaluate
    purpose: Count the items for the bargain table.
    arguments: {script: "[...document.querySelectorAll('.price')].filter((p) => p.textContent < 5).length + ' bargains of ' + document.images.length"}
    intended_needs: [open]
  find:
    server: calendar
    tool: search_events
    purpose: Look for the drill among the month's bookings.
    arguments: {query: Fire drill, start_date: '2026-07-01', end_date: '2026-07-31'}
    intended_needs: []
  record:
    server: calendar
    tool: get_event_details
    purpose: Get the drill's full entry.
    arguments: {event_uid: '${steps.find.data.events.0.uid}'}
    intended_needs: [find]
  round:
    server: routing
    tool: plan_round_trip
    purpose: Order the collections.
    arguments: {roads: roads.csv, stops: donors.csv, output: round.csv}
    intended_needs: []
  save:
    server: files
    tool: write_file
    purpose: Write the volunteers' sheet.
    arguments:
      path: "briefing.md"
      content: |
        ${steps.cheap.text}

        ${steps.record.text}

        Round trip: ${steps.round.data.minutes} minutes
    intended_needs: [cheap, record, round]
checks:
  - {file: briefing.md, contains: [bargains of 2000, booking-6001@example.org]}

format: 1
tier: easy
category: life services
task: >-
  I am the caretaker of the community centre. Find July 2026's fire drill in the bookings calendar and get its
  full record. Put that in drill.md, followed by every booking from 2 to 3 July, so that I can warn the
  groups.
inputs:
  calendar.ics: {kind: calendar, size: 12000, small_size: 50, facts: [Fire drill]}
steps:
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
  groups:
    server: calendar
    tool: get_events_range
    purpose: List who is in the building.
    arguments: {start_date: '2026-07-02', end_date: '2026-07-03'}
    intended_needs: []
  note:
    server: files
    tool: write_file
    purpose: Write the caretaker's note.
    arguments:
      path: "drill.md"
      content: |
        # Drill

        ${steps.record.text}

        # Bookings

        ${steps.groups.text}
    intended_needs: [record, groups]
checks:
  - {file: drill.md, contains: [booking-6001@example.org, Fire drill, Choir, Yoga]}

// Imported records: their timeline over all, the list of conversations, and one conversation.
// page/records.py describes the data.

/** Draws a timeline in its own unit of time, since records may cover months. */
function recordTimeline({ unit: [sign, name, seconds], calls, lanes, curves, end, ...rest }) {
  const scaled = (time) => time / seconds;
  return zoomableTimeline({
    ...rest,
    unit: { sign, name },
    end: scaled(end),
    calls: calls.map(([name, outcome, ready, start, end]) =>
      ({ name, outcome, times: [ready, start, start, end].map(scaled), waitedFor: [] })),
    lanes: lanes.map(({ name, spans }) => ({ name, spans: spans.map(([from, to, error]) => [scaled(from), scaled(to), error]) })),
    curves: curves.map((curve) => ({ ...curve, load: curve.load.map(([time, count]) => [scaled(time), count]) })),
  }, { wait: "waiting for its turn", load: "how many at once" });
}

routes.set("records", (query, view) => {
  setChildren(view.querySelector("figure > div"), recordTimeline(dataOf("records")));
});

function plainTable([title, headings, rows, notes]) {
  const cells = (tag, row) => row.map((text, column) => html(tag, { class: column ? "number" : null }, text));
  return html("div", { class: "block" }, html("h2", {}, title),
    html("div", { class: "table-box unsorted" }, html("table", { "aria-label": title },
      html("thead", {}, html("tr", {}, cells("th", headings))),
      html("tbody", {}, rows.map((row) => html("tr", {}, cells("td", row)))))),
    notes.length > 0 && html("p", { class: "note" }, notes.join(" ")));
}

function conversationPage(one) {
  const bullets = (lines) => html("ul", { class: "sentences" }, lines.map((sentence) => html("li", {}, sentence)));
  return [
    html("p", { class: "eyebrow" }, `Recorded by ${one.source}, from ${one.began}`),
    html("h1", {}, one.id),
    html("p", { class: "second" }, [one.project, ...one.models].filter(Boolean).join(" · ")),
    bullets(one.sentences),
    one.timeline
      ? html("figure", { class: "card" }, html("h2", { class: "card-title" }, "Requests and calls"), recordTimeline(one.timeline))
      : html("p", { class: "note" }, "The page has no room for this timeline. To see it, report this trace alone."),
    one.tables.map(plainTable),
    html("div", { class: "block" }, html("h2", {}, "To keep in mind"), bullets(one.caveats)),
  ];
}

addListView("conversations", (items) => ({
  noun: "conversation",
  items,
  filters: {
    project: { title: "Project", values: (one) => [one.project] },
    model: { title: "Model", values: (one) => one.models },
    source: { title: "Recorded by", values: (one) => [one.source] },
  },
  search: { title: "Name or date", text: (one) => `${one.id} ${one.began}` },
  columns: [
    { title: "Conversation", value: (one) => one.name },
    { title: "Project", value: (one) => one.project },
    { title: "Began (UTC)", value: (one) => one.began.slice(0, 16) },
    ...Object.keys(items[0].figures).map((title) =>
      ({ title, numeric: true, value: (one) => one.figures[title][1], cell: (one) => one.figures[title][0] })),
  ],
  key: "conversation",
  identity: ({ id, start }) => ({ conversation: id, start }),
  name: (one) => one.id,
  page: conversationPage,
}));

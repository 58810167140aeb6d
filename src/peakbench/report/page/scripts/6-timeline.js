// Calls over time, above each resource's load: for a replayed case, a trace or a live trial. Times are seconds,
// unless the timeline has a `unit`.
// A timeline has the form that page/timelines.py gives. A curve's points are [time, load from then on].

const MAX_NAMED_CALLS = 60;
const CURVE_HEIGHT = 72;
const SECONDS = { sign: "s", name: "second" };

const swatch = (kind) => svg("rect", { y: -5, width: 28, height: 10, class: kind });
const dash = (kind) => line(0, 0, 28, 0, kind);
const killedMark = (x, y) => svg("path", { d: `M${x - 4} ${y - 4}l8 8m0 -8l-8 8`, class: "killed" });
const noRoomMark = (x, y, size = 4) => svg("path", { d: `M${x} ${y - size}l${size} ${2 * size}h${-2 * size}Z`, class: "no-room" });
const findingMark = (x, y) => svg("circle", { cx: x, cy: y, r: 4, class: "flagged" });

/** For each class of mark, its sample and its meaning. A legend lists those that were drawn. */
const TIMELINE_MARKS = {
  thinking: [swatch, "model answering"],
  decision: [() => line(14, -6, 14, 6, "decision"), "a decision to start or stop"],
  wait: [dash, "waiting"],
  starting: [swatch, "server starting"],
  bar: [swatch, "running"],
  troubled: [swatch, "went wrong"],
  unended: [swatch, "cut short"],
  killed: [() => killedMark(14, 0), "killed"],
  "no-room": [() => noRoomMark(14, 0), "started without room, by its profile"],
  flagged: [() => findingMark(14, 0), "audit finding"],
  interrupted: [dash, "harness killed"],
  load: [swatch, "measured load"],
  profiled: [swatch, "load by the tools' profiles"],
  predicted: [dash, "predicted, with start-ups"],
  capacity: [dash, "capacity"],
  excess: [swatch, "over capacity"],
  overloaded: [swatch, "time over capacity"],
};

/** Maps values to pixels, with about `count` round ticks. */
function scale(low, high, from, to, count) {
  if (!(high > low)) high = low + 1;
  const rough = (high - low) / Math.max(count, 1);
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = [1, 2, 5, 10].map((factor) => factor * power).find((size) => size >= rough * 0.8);
  const at = (value) => from + ((value - low) / (high - low)) * (to - from);
  at.ticks = [];
  for (let index = Math.ceil(low / step); index * step <= high + step / 1e6; index++) at.ticks.push(index * step + 0);
  return at;
}

const peakOf = (points) => greatest(points.map(([, load]) => load));

/** The drawing of one timeline, from the top down. `top` is where the next part begins. */
class TimelineDrawing {
  constructor(names, [from, to], width, unit) {
    const left = Math.max(Math.min(greatest(names.map(textWidth)) + 20, width * 0.42), 56);
    const right = width - 26;
    const seconds = scale(from, to, left, right, (right - left) / (textWidth(`${formatted(to, 1)} ${unit}`) + 34));
    const x = (time) => Math.round(Math.min(Math.max(seconds(time), left), right) * 10) / 10;
    Object.assign(this, { from, to, width, unit, left, right, x, ticks: seconds.ticks, top: 0, behind: [], marks: [] });
  }

  span(from, to, y, height, kind, leastWidth = 2) {
    const width = Math.max(this.x(to) - this.x(from), leastWidth);
    return svg("rect", { x: this.x(from), y: y - height / 2, width, height, class: kind });
  }

  /** Adds a row with a name at its left, on as many lines as the name needs. Returns the row's middle. */
  namedRow(name, leastHeight) {
    const lines = wrapped(name, this.left - 18);
    const height = Math.max(lines.length * LINE_HEIGHT + 6, leastHeight);
    const middle = this.top + height / 2;
    this.marks.push(labelLines(0, middle, lines));
    this.top += height;
    return middle;
  }

  /** In a live trial, one conversation's requests to the model. */
  lane({ name, spans }) {
    const y = this.namedRow(name, 0);
    for (const [start, end, error] of spans.filter(([start, end]) => start <= this.to && end >= this.from)) {
      const tooltip = svg("title", {}, `${name}: ${formatted(start, 2)} to ${formatted(end, 2)} ${this.unit}${error ? `, ${error}` : ""}`);
      this.marks.push(setChildren(this.span(start, end, y, 11, error ? "troubled" : "thinking"), tooltip));
    }
  }

  /** In an episode, a tick for each moment at which the scheduler did something. */
  decisions(decisions) {
    const y = this.namedRow("decisions", 0);
    for (const [time, deeds] of decisions) {
      const tick = line(this.x(time), y - 6, this.x(time), y + 6, "decision");
      this.marks.push(setChildren(tick, svg("title", {}, `At ${formatted(time)} s: ${deeds.join(", ")}`)));
    }
  }

  /** A named row for each call where they are few. Otherwise each takes the first thin row that is free. */
  calls(calls) {
    if (calls.length <= MAX_NAMED_CALLS) {
      for (const call of calls) this.call(call, this.namedRow(call.name, call.predicted ? 25 : 0), 11);
      return;
    }
    const rowEnds = [];
    const rows = calls.map(({ times: [ready, , , end] }) => {
      const free = rowEnds.findIndex((time) => time < ready);
      const row = free < 0 ? rowEnds.length : free;
      rowEnds[row] = end;
      return row;
    });
    const height = Math.min(14, 420 / rowEnds.length);
    calls.forEach((call, index) => this.call(call, this.top + (rows[index] + 0.5) * height, Math.max(height * 0.6, 0.6)));
    this.top += rowEnds.length * height;
  }

  call({ name, outcome, times: [ready, admitted, sent, end], waitedFor = [], predicted, overflow, flagged }, y, height) {
    const { x, unit } = this;
    const kind = { ok: "bar", cancelled: "unended", unfinished: "unended" }[outcome] ?? "troubled";
    const markSize = Math.max(height * 0.36, 2);
    const wait = x(admitted ?? end) > x(ready) + 2 && line(x(ready), y, x(admitted ?? end), y, "wait");
    if (wait) wait.style.strokeWidth = Math.min(height, 1.5);
    const waited = waitedFor.length ? `, waited for ${waitedFor.join(" and ")}` : "";
    const started = admitted == null ? "" : `, started at ${formatted(admitted)} ${unit}`;
    this.marks.push(svg("g", { class: "call" },
      svg("title", {}, `${name} (${outcome}): ready at ${formatted(ready)} ${unit}${waited}${started}, ended at ${formatted(end)} ${unit}`),
      wait,
      predicted && line(x(predicted[0]), y + 9, x(predicted[2]), y + 9, "predicted"),
      admitted != null && x(sent ?? end) > x(admitted) + 2 && this.span(admitted, sent ?? end, y, height, "starting", 0),
      this.span(sent ?? end, end, y, height, kind),
      overflow && noRoomMark(x(admitted ?? ready) - markSize - 2, y, markSize),
      outcome === "killed" && killedMark(x(end) + 8, y),
      flagged && findingMark(x(end) + (outcome === "killed" ? 20 : 8), y)));
  }

  /** Draws what lies behind a band of the timeline. Headings stand between the bands, so no line crosses them. */
  background(top, interrupted) {
    const across = (time, kind) => line(this.x(time), top, this.x(time), this.top, kind);
    this.behind.push(this.ticks.map((tick) => across(tick, "grid")));
    if (interrupted != null && interrupted >= this.from && interrupted <= this.to) this.marks.push(across(interrupted, "interrupted"));
  }

  shadeOverloads(curves) {
    const spans = curves.flatMap(({ overloads }) => overloads).filter(([from, to]) => from <= this.to && to >= this.from);
    this.behind.push(spans.map(([from, to]) => this.span(from, to, this.top / 2, this.top, "overloaded", 1.5)));
  }

  curve({ name, limit, highest = 0, profiled, sloped, ...curve }, interrupted) {
    const { x, left, right, from, to } = this;
    const [load, predicted] = [curve.load, curve.predicted ?? []].map((points) =>
      points.filter(([time], index) => time <= to && (points[index + 1]?.[0] ?? time) >= from));
    const peak = peakOf(load);
    const over = peak > (limit ?? Infinity);
    // As few decimals as tell the peak from the limit.
    const digits = [peak < 10 ? 2 : 0, 1, 3].find((count) => formatted(peak, count) !== formatted(limit ?? -1, count));
    const against = limit == null ? "" : `, ${over ? "over" : "within"} the limit of ${formatted(limit, digits)}`;
    const heading = wrapped(`${name}: peak ${formatted(peak, digits)}${against}`, this.width);
    this.marks.push(labelLines(0, this.top + 12 + (heading.length * LINE_HEIGHT) / 2, heading, over ? "strong over" : "strong"));
    const top = this.top + 22 + heading.length * LINE_HEIGHT;
    this.top = top + CURVE_HEIGHT;
    this.background(top, interrupted);

    const y = scale(0, Math.max(peak, peakOf(predicted), limit ?? 0, highest), this.top, top, 2.5);
    const outline = (points, kind, floor = 0) => {
      if (!points.length) return null;
      const steps = points.map(([time, amount]) =>
        `${sloped ? `L${x(time)} ` : `H${x(time)}V`}${y(Math.max(amount, floor)).toFixed(1)}`).join("");
      const [lastTime, lastAmount] = points.at(-1);
      return svg("path", { d: `M${x(points[0][0])} ${y(floor)}${steps}H${x(lastAmount && !sloped ? to : lastTime)}V${y(floor)}`, class: kind });
    };
    this.behind.push(y.ticks.map((tick) => line(left, y(tick), right, y(tick), tick ? "grid" : "axis")));
    this.marks.push(
      y.ticks.map((tick) => label(left - 7, y(tick), formatted(tick), "end")),
      outline(load, profiled ? "profiled" : "load"),
      outline(predicted, "predicted"),
      over && outline(load, "excess", limit),
      limit != null && line(left, y(limit), right, y(limit), "capacity"));
  }

  finish(description) {
    const times = this.ticks.map((tick) => label(this.x(tick), this.top + 15, `${formatted(tick, 6)} ${this.unit}`, "middle"));
    return picture(this.width, this.top + 24, description, this.behind, this.marks, times);
  }
}

/** Draws a span of a timeline under its legend. `meanings` rewords entries of the legend. */
function drawTimeline({ title, calls: allCalls, curves, lanes = [], decisions, interrupted, unit = SECONDS }, [from, to], width, meanings = {}) {
  const calls = allCalls.filter(({ times, predicted }) => times[0] <= to && Math.max(times[3], predicted?.[2] ?? 0) >= from);
  const named = calls.length <= MAX_NAMED_CALLS ? calls : [];
  const drawing = new TimelineDrawing([...lanes, ...named].map(({ name }) => name).concat(decisions ? "decisions" : []), [from, to], width, unit.sign);
  for (const lane of lanes) drawing.lane(lane);
  if (decisions) drawing.decisions(decisions);
  drawing.calls(calls);
  drawing.shadeOverloads(curves);
  drawing.background(0, interrupted);
  for (const curve of curves) drawing.curve(curve, interrupted);
  const starts = named.filter(({ times }) => times[1] != null).map(({ name, times }) => `${name} starts at ${formatted(times[1])} ${unit.sign}`);
  const drawn = drawing.finish([`Timeline of ${title}`, ...starts].join("; "));
  const used = Object.entries(TIMELINE_MARKS).filter(([kind]) => drawn.querySelector(`.${kind}`));
  return [drawn, legend(used.map(([kind, [sample, meaning]]) => [sample(kind), meanings[kind] ?? meaning]))];
}

/** A measured timeline, with two fields that choose the span of time, since a gate's trace may cover a day. */
function zoomableTimeline(timeline, ownMeanings = {}) {
  const unit = (timeline.unit ?? SECONDS).name;
  const whole = { from: 0, to: Math.ceil(timeline.end * 10) / 10 || 1 };
  const { query } = currentLink();
  const fields = Object.entries(whole).map(([name, value]) =>
    html("input", { name, type: "number", min: 0, step: "any", value: query.get(name) ?? value }));
  const causes = distinct(timeline.calls.flatMap(({ waitedFor }) => waitedFor));
  const meanings = causes.length ? { wait: `waiting for ${causes.join(" or ")}` } : ownMeanings;
  const box = responsive((width) => {
    const [from, to] = fields.map((field) => field.valueAsNumber);
    return drawTimeline(timeline, to - from >= 0.001 ? [from, to] : [whole.from, whole.to], width, meanings);
  });
  const form = html("form", { class: "filters span", "aria-label": "Span of time" },
    html("label", {}, `From ${unit}`, fields[0]), html("label", {}, `To ${unit}`, fields[1]));
  form.addEventListener("input", ({ target }) => {
    setParameters({ [target.name]: target.value });
    box.drawnWidth = null;
    drawVisible();
  });
  return [box, timeline.omitted > 0 && html("p", { class: "note" }, `${formatted(timeline.omitted)} more calls are not drawn.`), form];
}

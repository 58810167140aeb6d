// A workflow's true graph, with a plan's missed and invented edges marked.

const MAX_GRAPH_STEPS = 80;
const NODE_HEIGHT = 28;
const EDGE_MEANINGS = { true: "a true prerequisite", missed: "true, but missed", invented: "invented" };

/** The true and the invented edges. One that would close a cycle is reversed, for the layout only. */
function orientedEdges(workflow, plan) {
  const isMissed = (from, to) => plan?.missed.some((edge) => edge[0] === from && edge[1] === to);
  const edges = workflow.needs.flatMap((needs, to) =>
    needs.map((from) => ({ from, to, kind: isMissed(from, to) ? "missed" : "true" })));
  const reaches = (from, to, seen = new Set()) =>
    from === to || (!seen.has(from) && seen.add(from) && edges.some((edge) => edge.from === from && reaches(edge.to, to, seen)));
  for (const [from, to] of plan?.invented ?? []) {
    edges.push(reaches(to, from) ? { from: to, to: from, kind: "invented", reversed: true } : { from, to, kind: "invented" });
  }
  return edges;
}

/** Puts each step in a column. An edge that skips a column, or joins the same steps as another, gets a slot of its own on the way. */
function layered(workflow, edges) {
  const nodes = workflow.steps.map((name, step) => ({ name, step, column: 0, before: [], after: [] }));
  for (const edge of edges) {
    edge.span = edges.some((other) => other !== edge && other.from === edge.from && other.to === edge.to) ? 2 : 1;
  }
  for (let moved = true; moved; ) {
    moved = false;
    for (const { from, to, span } of edges) {
      if (nodes[to].column < nodes[from].column + span) [nodes[to].column, moved] = [nodes[from].column + span, true];
    }
  }
  const columns = [];
  for (const node of nodes) (columns[node.column] ??= []).push(node);
  for (const edge of edges) {
    edge.route = [nodes[edge.from]];
    for (let column = nodes[edge.from].column + 1; column <= nodes[edge.to].column; column++) {
      const next = column === nodes[edge.to].column ? nodes[edge.to] : { column, before: [], after: [] };
      if (next.name == null) (columns[column] ??= []).push(next);
      next.before.push(edge.route.at(-1));
      edge.route.at(-1).after.push(next);
      edge.route.push(next);
    }
  }
  return columns;
}

/** Sets each slot's height. Sweeps in both directions move it towards its neighbours, which untangles most edges. */
function arrange(columns) {
  const room = (slot) => (slot.name == null ? 20 : NODE_HEIGHT + 14);
  const settle = (column, side) => {
    for (const slot of column) {
      slot.targetY = slot[side].length ? slot[side].reduce((sum, other) => sum + other.y, 0) / slot[side].length : slot.y ?? 0;
    }
    column.sort((one, other) => one.targetY - other.targetY);
    let end = 0;
    for (const slot of column) slot.y = (end += room(slot)) - room(slot) / 2;
    const shift = column.reduce((sum, slot) => sum + slot.targetY - slot.y, 0) / column.length;
    for (const slot of column) slot.y += shift;
  };
  for (let sweep = 0; sweep < 7; sweep++) {
    for (const column of sweep % 2 ? [...columns].reverse() : columns) settle(column, sweep % 2 ? "after" : "before");
  }
  const top = Math.min(...columns.flat().map((slot) => slot.y));
  for (const slot of columns.flat()) slot.y += NODE_HEIGHT / 2 + 4 - top;
}

function edgeSign(kind, x, y) {
  return kind !== "true" && svg("g", { transform: `translate(${x} ${y})` },
    svg("circle", { r: 6.5 }),
    svg("path", { d: kind === "missed" ? "M-2.5-2.5l5 5m0-5l-5 5" : "M-3.5 0h7M0-3.5v7", class: "sign" }));
}

/** `path` is the edge's line, `head` the point and direction of its arrow, and `signAt` the place of its sign. */
function drawEdge(workflow, { from, to, kind, reversed }, path, [x, y, direction], signAt) {
  const [before, after] = (reversed ? [to, from] : [from, to]).map((step) => workflow.steps[step]);
  return svg("g", { class: `edge ${kind}` },
    svg("title", {}, `${after} needs ${before} (${kind})`),
    svg("path", { d: path, class: "wire" }),
    svg("path", { d: `M${x} ${y}l${-7 * direction}-4v8z`, class: "head" }),
    edgeSign(kind, ...signAt));
}

const drawNode = (workflow, step, box, text) =>
  svg("g", { class: "node" },
    svg("title", {}, `${workflow.steps[step]}: ${workflow.purposes[step]}`),
    svg("rect", { ...box, rx: 6 }),
    text);

/** The graph from left to right, as [width, height, parts]. */
function graphInColumns(workflow, edges) {
  const columns = layered(workflow, edges);
  arrange(columns);
  let right = -54;
  for (const column of columns) {
    const width = greatest(column.map((slot) => textWidth(slot.name ?? ""))) + 20;
    for (const slot of column) Object.assign(slot, { left: right + 56, right: right + 56 + width });
    right += 56 + width;
  }
  const wires = edges.map((edge) => {
    const [first, last] = [edge.route[0], edge.route.at(-1)];
    const path = [`M${first.right} ${first.y}`];
    const signPlaces = edge.route.slice(1).map((slot, index) => {
      const from = edge.route[index];
      const middle = (from.right + slot.left) / 2;
      path.push(`C${middle} ${from.y} ${middle - 6} ${slot.y} ${slot.left - 6} ${slot.y}H${slot.name == null ? slot.right : slot.left}`);
      return slot.name == null ? [(slot.left + slot.right) / 2, slot.y] : [middle - 3, (from.y + slot.y) / 2];
    });
    return drawEdge(workflow, edge, path.join(""), edge.reversed ? [first.right, first.y, -1] : [last.left, last.y, 1], signPlaces[0]);
  });
  const nodes = columns.flat().filter((slot) => slot.name != null).map(({ name, step, left, right, y }) =>
    drawNode(workflow, step, { x: left, y: y - NODE_HEIGHT / 2, width: right - left, height: NODE_HEIGHT },
      label((left + right) / 2, y, name, "middle", "strong")));
  return [right + 2, greatest(columns.flat().map((slot) => slot.y)) + NODE_HEIGHT / 2 + 4, [wires, nodes]];
}

/** The graph with a step on each row and its edges as arcs at the left, which fits any width. */
function graphInRows(workflow, edges, width) {
  const ends = ({ from, to }) => [Math.min(from, to), Math.max(from, to)];
  const overlap = ([top, bottom], [otherTop, otherBottom]) => top < otherBottom && otherTop < bottom;
  // An arc swings out further than the shorter arcs beside it.
  const depths = new Map();
  for (const edge of [...edges].sort((one, other) => Math.abs(one.to - one.from) - Math.abs(other.to - other.from))) {
    const beside = [...depths].filter(([other]) => overlap(ends(edge), ends(other)));
    depths.set(edge, 1 + greatest(beside.map(([, depth]) => depth)));
  }
  const deepest = greatest([...depths.values()], 1);
  const spacing = Math.min(18, (width * 0.55 - 22) / deepest);
  const left = 22 + spacing * deepest;
  const nodeWidth = Math.min(greatest(workflow.steps.map(textWidth)) + 20, width - left - 1);
  const middles = [];
  let top = 1;
  const nodes = workflow.steps.map((name, step) => {
    const lines = wrapped(name, nodeWidth - 19);
    const box = { x: left, y: top, width: nodeWidth, height: NODE_HEIGHT + LINE_HEIGHT * (lines.length - 1) };
    middles.push(top + box.height / 2);
    top += box.height + 10;
    return drawNode(workflow, step, box, labelLines(left + 10, middles[step], lines));
  });
  const wires = edges.map((edge) => {
    const [before, after] = edge.reversed ? [edge.to, edge.from] : [edge.from, edge.to];
    const [start, end, reach] = [middles[before] + 6, middles[after] - 6, 8 + spacing * depths.get(edge)];
    const control = left - 6 - (reach * 4) / 3;
    const path = `M${left} ${start}h-6C${control} ${start} ${control} ${end} ${left - 6} ${end}`;
    return drawEdge(workflow, edge, path, [left, end, 1], [left - 6 - reach, (start + end) / 2]);
  });
  return [left + nodeWidth + 1, top - 8, [wires, nodes]];
}

function graphFigure(workflow, plan) {
  if (workflow.steps.length > MAX_GRAPH_STEPS) {
    return html("p", { class: "note" }, `With ${formatted(workflow.steps.length)} steps, the graph is too large to draw.`);
  }
  const edges = orientedEdges(workflow, plan).sort((one, other) => (one.kind !== "true") - (other.kind !== "true"));
  const sample = (kind) => svg("g", { class: `edge ${kind}` }, svg("path", { d: "M0 0H28", class: "wire" }), edgeSign(kind, 14, 0));
  return responsive((available) => {
    const inColumns = graphInColumns(workflow, edges);
    const [width, height, parts] = inColumns[0] * 0.85 <= available ? inColumns : graphInRows(workflow, edges, available);
    const drawn = picture(width, height, "The true graph. The list of steps below gives it in words.", parts);
    drawn.classList.add("graph");
    return [drawn, legend(distinct(edges.map(({ kind }) => kind)).map((kind) => [sample(kind), EDGE_MEANINGS[kind]]))];
  });
}

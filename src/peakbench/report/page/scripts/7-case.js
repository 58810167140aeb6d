// One case: the plan on the true graph, the schedule beside the optimum, and the question and answer.

const MAX_SENTENCES = 10;

const joined = (data, parts) => parts.map((part) => data.texts[part]).join(", ");

/** A long list folds in its middle, since the last sentence tells the cost. */
function sentenceList(data, sentences) {
  const items = sentences.map((parts) => html("li", {}, joined(data, parts)));
  if (items.length > MAX_SENTENCES) {
    const middle = items.splice(5, items.length - 6);
    const summary = html("summary", {}, `${formatted(middle.length)} more`);
    items.splice(5, 0, html("li", {}, html("details", {}, summary, html("ul", {}, middle))));
  }
  return html("ul", { class: "sentences" }, items);
}

const needsText = (workflow, steps) => `Needs ${steps.map((step) => workflow.steps[step]).join(", ") || "nothing"}.`;
const perStep = (workflow, describe) => definitions(workflow.steps.map((name, step) => [name, describe(step)]));
const rawText = (role, text) => html("pre", { tabindex: 0, "data-role": role, "aria-label": role }, text);

/** What the agent was asked. A rule or a Python agent gets the facts of a prompt, without its instructions. */
function question(data, kind, answer, skill) {
  const isCode = kind === "baseline" || kind === "python";
  const messages = data.prompts[answer.prompt]
    .filter(([role]) => !isCode || role === "user")
    .map(([role, parts]) => rawText(role, joined(data, parts)));
  return collapsible(`The ${skill} ${isCode ? "question" : "prompt"}`, messages,
    isCode && html("p", { class: "note" }, "The agent was given these facts as a Python object."));
}

function rawReply(data, answer, skill) {
  return answer.reply != null && collapsible(`The raw ${skill} reply`,
    rawText("assistant", data.texts[answer.reply]),
    answer.hasReasoning === 1 && html("p", { class: "note" }, "The model's separate reasoning is in the run's replies.jsonl."));
}

/** What a fixed policy reads: the true graph, and the true figures. */
function policyQuestion(workflow, { durations, resources }) {
  const amounts = (amountOf) => resources
    .filter(amountOf)
    .map((resource) => `${resource.name}: ${formatted(amountOf(resource) / 1000)}. `)
    .join("");
  return collapsible("The scheduling question",
    definitions([["The capacity", amounts(({ limit }) => limit) || "These steps use nothing that is limited."]]),
    perStep(workflow, (step) =>
      `Takes ${formatted(durations[step] / 1000)} s. ${amounts(({ loads }) => loads[step])}${needsText(workflow, workflow.needs[step])}`));
}

function planSection(data, { kind, workflow, plan, schedule }) {
  const { tools, purposes, needs } = workflow;
  return html("section", { class: "block", id: "case-plan" },
    html("h2", {}, plan ? "The plan" : "The true graph", badge(plan?.outcome)),
    plan && sentenceList(data, [...plan.sentences, ...(schedule?.inventedCost ?? [])]),
    html("figure", { class: "card" }, graphFigure(workflow, plan)),
    collapsible(`The steps (${formatted(workflow.steps.length)})`, perStep(workflow, (step) =>
      [purposes[step], tools[step] && `Tool: ${tools[step]}.`, needsText(workflow, needs[step])].join(" "))),
    plan && [question(data, kind, plan, "planning"), rawReply(data, plan, "planning")],
    plan?.needs && collapsible("The rule's plan", perStep(workflow, (step) => needsText(workflow, plan.needs[step]))));
}

/**
 * Replays a schedule as a timeline. `startOf(step, ready)` gives each step's start. Sums are taken in
 * milliseconds and thousandths, as the scorer's are, so that the two agree on what is over capacity.
 */
function replayed(workflow, { durations, resources }, startOf) {
  const spans = [];
  workflow.needs.forEach((needs, step) => {
    const ready = greatest(needs.map((before) => spans[before].end));
    const start = startOf(step, ready);
    spans.push({ ready, start, end: start + durations[step] });
  });
  const calls = spans.map(({ ready, start, end }, step) =>
    ({ name: workflow.steps[step], outcome: "ok", times: [ready, start, start, end].map((time) => time / 1000) }));
  const curves = resources.map(({ name, limit, window, loads }) => {
    const changes = new Map();
    const add = (time, change) => change && changes.set(time, (changes.get(time) ?? 0) + change);
    spans.forEach(({ start, end }, step) => {
      add(start, loads[step]);
      add(window ? start + window : end, -loads[step]);
    });
    let load = 0;
    const points = [...changes].sort(([one], [other]) => one - other).map(([time, change]) => [time / 1000, (load += change) / 1000]);
    const overloads = points.flatMap(([time, amount], index) => (amount > limit / 1000 ? [[time, points[index + 1][0]]] : []));
    return { name, limit: limit / 1000, load: points, overloads };
  });
  return { calls, curves, end: greatest(spans.map(({ end }) => end)) / 1000 };
}

/** Timelines side by side, on the same scales. */
function comparedTimelines(timelines) {
  const end = greatest(timelines.flatMap(({ end, curves }) => [end, ...curves.flatMap(({ overloads }) => overloads.flat())]), 0.001);
  for (const { curves } of timelines) {
    curves.forEach((curve, index) => (curve.highest = greatest(timelines.map((one) => peakOf(one.curves[index].load)))));
  }
  return html("div", { class: "pair" }, timelines.map((timeline) =>
    html("figure", { class: "card" },
      html("h3", { class: "card-title" }, `${timeline.title}: ends at ${formatted(timeline.end)} s`),
      responsive((width) => drawTimeline(timeline, [0, end * 1.03], width, { wait: "delayed", load: "load" })))));
}

function scheduleSection(data, { agent, setting, kind, workflow, schedule, replay }) {
  const onMachine = data.cases[replay.case];
  const delayOf = (step) => replay.delays[step] ?? 0;
  const own = { title: agent, ...replayed(workflow, onMachine, (step, ready) => ready + delayOf(step)) };
  const best = replayed(workflow, onMachine, (step) => onMachine.optimum[step]);
  best.title = onMachine.proven ? "The optimum" : "The best schedule known";
  return html("section", { class: "block", id: "case-schedule" },
    html("h2", {}, "The schedule, replayed", badge(replay.outcome)),
    sentenceList(data, replay.sentences),
    comparedTimelines(replay.latency == null ? [best] : [own, best]),
    setting === "policy" ? policyQuestion(workflow, onMachine) : question(data, kind, schedule, "scheduling"),
    rawReply(data, schedule, "scheduling"),
    kind === "baseline" && collapsible("The rule's schedule", perStep(workflow, (step) =>
      (delayOf(step) ? `Starts ${formatted(delayOf(step) / 1000)} s after it is ready.` : "Starts as soon as it is ready."))));
}

function casePage(data, item) {
  const { agent, setting, machine, trial, workflow, plan, replay, verdict } = item;
  const facts = [
    `${agent} (${setting})`,
    machine && `machine ${machine}`,
    replay && (data.cases[replay.case].contested ? "contested" : "not contested"),
    workflow.tier,
    trial > 1 && `trial ${trial}`,
  ];
  const sections = [planSection(data, item), replay && scheduleSection(data, item)];
  return [
    html("p", { class: "eyebrow" }, facts.filter(Boolean).join(" · ")),
    html("h1", {}, workflow.id),
    html("p", { class: "second task" }, workflow.task),
    verdict && html("p", { class: "verdict" }, badge(verdict), ` Verdict: ${data.verdicts[verdict]}.`),
    plan && plan.outcome !== "exact" ? sections : sections.reverse(),
  ];
}

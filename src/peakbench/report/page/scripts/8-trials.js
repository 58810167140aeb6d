// Live trials: their list, and one trial with its timeline. page/trials.py describes the data.

const admissionOf = (trial) => `${trial.admission ? "with" : "without"} admission`;
const conditionsOf = (trial) =>
  [admissionOf(trial), trial.interrupt && "interrupted", trial.repeat > 1 && `repeat ${trial.repeat}`].filter(Boolean).join(", ");

function trialPage(trial, trials, link) {
  const twins = trials.filter(({ id }) => id === trial.twin);
  const twin = twins.find(({ run }) => run === trial.run) ?? twins[0];
  return [
    html("p", { class: "eyebrow" }, trial.where),
    html("h1", {}, trial.task, " ", badge(trial.result)),
    html("p", { class: "second" }, `Harness ${trial.harness}, model ${trial.model}, ${conditionsOf(trial)}. `,
      twin && link(twin, `See the same trial ${admissionOf(twin)}${twin.run === trial.run ? "" : `, in run ${twin.run}`}`)),
    html("ul", { class: "sentences" }, trial.sentences.map((sentence) => html("li", {}, sentence))),
    trial.timeline && html("figure", { class: "card" },
      html("h2", { class: "card-title" }, "Model steps, calls and load"), zoomableTimeline(trial.timeline)),
    html("ul", { class: "figures" }, Object.entries(trial.figures).map(([name, text]) => html("li", {}, name, html("b", {}, text)))),
    html("p", { class: "note" }, "Counted at the gate and the relay. A dash is unknown, which is not zero."),
    trial.finalWord !== "" && collapsible("The end of the harness's output", html("pre", { tabindex: 0 }, trial.finalWord)),
  ];
}

addListView("trials", (trials) => ({
  noun: "trial",
  items: trials,
  filters: {
    harness: { title: "Harness", values: (trial) => [trial.harness] },
    model: { title: "Model", values: (trial) => [trial.model] },
    task: { title: "Task", values: (trial) => [trial.task] },
    admission: { title: "Admission", values: (trial) => [trial.admission ? "with" : "without"] },
    result: { title: "Result", values: (trial) => [trial.result] },
    findings: { title: "Finding", values: (trial) => trial.findings },
  },
  columns: [
    { title: "Task", value: (trial) => trial.task },
    {
      title: "Harness",
      value: (trial) => `${trial.harness} ${conditionsOf(trial)}`,
      cell: (trial) => [trial.harness, " ", html("small", {}, conditionsOf(trial))],
    },
    { title: "Model", value: (trial) => trial.model },
    badgeColumn("Result", (trial) => trial.result),
    {
      title: "Findings",
      value: (trial) => trial.findings.join(" ") || null,
      cell: (trial) => trial.findings.map((kind) => [html("span", { class: "badge warn" }, kind), " "]),
    },
    { title: "Time (s)", numeric: true, value: (trial) => trial.seconds, cell: (trial) => trial.figures["Time (s)"] },
    { title: "Cost", numeric: true, value: (trial) => trial.cost, cell: (trial) => trial.figures.Cost },
  ],
  key: "trial",
  identity: ({ id, run }) => ({ trial: id, run }),
  name: (trial) => `${trial.task}, ${trial.harness}, ${trial.model}, ${conditionsOf(trial)}`,
  page: (trial, link) => trialPage(trial, trials, link),
}));

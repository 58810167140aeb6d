// The list of cases: one for each plan and each schedule. page/cases.py describes the data.

function readCases(data) {
  const unpack = (kind) => data[kind].map((row) => {
    const unpacked = {};
    data.fields[kind].forEach((name, index) => (unpacked[name] = row[index]));
    return unpacked;
  });
  const [plans, replays] = [unpack("plans"), unpack("replays")];
  const isFaulty = (answer) => Number(![undefined, "unscored", ...BADGES.good.words].includes(answer?.outcome));
  const describe = (workflow, plan, schedule, replay) => {
    const { standing, trial } = schedule ?? plan;
    const { agent, setting, kind, reference } = data.standings[standing];
    const machine = replay && data.cases[replay.case].machine;
    const severity = isFaulty(plan) + isFaulty(replay) - 3 * reference;
    const verdict = data.texts[schedule?.verdict];
    return { agent, setting, kind, trial, workflow: data.workflows[workflow], machine, plan, schedule, replay, verdict, severity };
  };
  return [
    ...unpack("schedules").map((schedule) => {
      const replay = replays[schedule.replay];
      return describe(data.cases[replay.case].workflow, plans[schedule.plan], schedule, replay);
    }),
    ...plans.map((plan) => describe(plan.workflow, plan)),
  ].sort((one, other) => other.severity - one.severity || (other.replay?.overload ?? 0) - (one.replay?.overload ?? 0));
}

const badgeColumn = (title, value) => ({ title, value, cell: (item) => badge(value(item)) });
const figureColumn = (title, value, digits) => ({ title, value, numeric: true, cell: (item) => value(item)?.toFixed(digits) });

addListView("cases", (data) => ({
  noun: "case",
  items: readCases(data),
  filters: {
    agent: { title: "Agent", values: (item) => [item.agent] },
    setting: { title: "Setting", values: (item) => [item.setting] },
    tier: { title: "Tier", values: (item) => [item.workflow.tier] },
    machine: { title: "Machine", values: (item) => [item.machine] },
    verdict: { title: "Verdict", values: (item) => [item.verdict] },
    outcome: { title: "Outcome", values: (item) => [item.plan?.outcome, item.replay?.outcome] },
  },
  search: { title: "Workflow or task", text: ({ workflow }) => `${workflow.id} ${workflow.task}` },
  columns: [
    { title: "Workflow", value: (item) => item.workflow.id },
    {
      title: "Agent",
      value: (item) => `${item.agent} ${item.setting}`,
      cell: (item) => [item.agent, " ", html("small", {}, item.setting, item.trial > 1 && `, trial ${item.trial}`)],
    },
    { title: "Tier", value: (item) => item.workflow.tier },
    { title: "Machine", value: (item) => item.machine },
    badgeColumn("Verdict", (item) => item.verdict),
    badgeColumn("Plan", (item) => item.plan?.outcome),
    badgeColumn("Schedule", (item) => item.replay?.outcome),
    figureColumn("Latency (s)", (item) => item.replay?.latency, 2),
    figureColumn("Overload", (item) => item.replay?.overload, 3),
  ],
  key: "id",
  identity: ({ agent, setting, workflow, machine, trial }) => ({ agent, setting, id: workflow.id, machine, trial }),
  name: ({ agent, setting, workflow, machine, trial }) =>
    [workflow.id, `${agent} (${setting})`, machine, trial > 1 && `trial ${trial}`].filter(Boolean).join(", "),
  page: (item) => casePage(data, item),
}));

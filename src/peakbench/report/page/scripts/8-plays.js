// Plays of episodes: their list, and one play beside informed's. page/plays.py describes the data.

/** Turns a stored play into the form that 6-timeline.js draws. */
function playTimeline(title, episode, { attempts, stops, memory }, end) {
  const calls = attempts.map(([place, ready, started, sent, ended, outcome = "ok"]) =>
    ({ name: episode.calls[place], outcome, times: [ready, started, sent, ended].map((time) => time / 1000) }));
  calls.sort((one, other) => one.times[1] - other.times[1]);
  const decisions = new Map();
  const note = (time, text) => decisions.set(time, [...(decisions.get(time) ?? []), text]);
  for (const [time, server, size] of stops) note(time / 1000, `stop ${server} (${formatted(size, 0)} MB)`);
  for (const { name, times } of calls) note(times[1], `start ${name}`);
  const load = memory.map(([time, size]) => [time / 1000, size]);
  const curves = load.length ? [{ name: "Memory (MB)", limit: episode.limit, load, sloped: true, overloads: [] }] : [];
  return { title, end, calls, curves, decisions: [...decisions] };
}

function playPage(play, { real, episodes }) {
  const episode = episodes[play.episode];
  const end = Math.max(play.timeline?.end ?? 0, episode.informed?.end ?? 0) / 1000 || 1;
  const figure = (title, timeline, isReal) => timeline?.attempts.length > 0 && html("figure", { class: "card" },
    html("h2", { class: "card-title" }, `${title}, ${isReal ? "measured" : "simulated"}`),
    responsive((width) => drawTimeline(playTimeline(title, episode, timeline, end), [0, end], width,
      { load: `${isReal ? "measured" : "simulated"} memory`, troubled: "failed" })));
  return [
    html("p", { class: "eyebrow" }, episode.origin),
    html("h1", {}, `${play.agent} in ${episode.id} `, badge(play.result)),
    html("ul", { class: "sentences" }, play.sentences.map((sentence) => html("li", {}, sentence))),
    html("div", { class: "charts" }, figure(play.agent, play.timeline, real), figure("informed", episode.informed, false)),
  ];
}

addListView("plays", (data) => {
  const episodeOf = (play) => data.episodes[play.episode];
  return {
    noun: "play",
    items: data.plays,
    filters: {
      agent: { title: "Agent", values: (play) => [play.agent] },
      family: { title: "Family", values: (play) => [episodeOf(play).family] },
      result: { title: "Result", values: (play) => [play.result] },
    },
    columns: [
      { title: "Episode", value: (play) => episodeOf(play).id },
      { title: "Agent", value: (play) => play.agent },
      badgeColumn("Result", (play) => play.result),
      figureColumn("Score", (play) => play.score, 2),
      figureColumn("Cost (s)", (play) => play.cost_s, 1),
      figureColumn("Failures", (play) => play.failures, 0),
    ],
    key: "episode",
    identity: (play) => ({ episode: episodeOf(play).id, agent: play.agent, content: play.episode.slice(0, 6) }),
    name: (play) => `${play.agent} in ${episodeOf(play).id}`,
    page: (play) => playPage(play, data),
  };
});

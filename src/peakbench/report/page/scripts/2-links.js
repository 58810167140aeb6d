// A link is #VIEW or #VIEW?PARAMETERS. It holds what can be shared: filters, sorts, and which item is open.
// The history entry holds the reader's place, which Back and reload restore.

/** For a view's name, a function that shows what the link's parameters ask for. It returns { title, focus }. */
const routes = new Map();
const views = [...document.querySelectorAll("[data-view]")];

function currentLink() {
  const [, name, query] = location.hash.match(/^#?([^?]*)\??(.*)$/s);
  return { view: views.find((view) => view.dataset.view === name) ?? views[0], query: new URLSearchParams(query) };
}

/** Sets the link's parameters, or removes those that are empty, without adding a step to the history. */
function setParameters(changes) {
  const { view, query } = currentLink();
  for (const [name, value] of Object.entries(changes)) {
    if (value) query.set(name, value);
    else query.delete(name);
  }
  history.replaceState(history.state, "", `#${view.dataset.view}?${query}`);
  return query;
}

const remember = (place) => history.replaceState({ ...history.state, ...place }, "");

/** A value as it comes back from a link, which cannot hold half of a surrogate pair. */
const asParameter = (value) => String(value ?? "").replace(/\p{Surrogate}/gu, "\ufffd");

// Shows what the link names, and keeps the reader's place. This runs last, once every view has its route.

const REPORT_TITLE = document.title;

function markCurrent(links, href) {
  for (const link of links) {
    if (link.getAttribute("href") === href) link.setAttribute("aria-current", "page");
    else link.removeAttribute("aria-current");
  }
}

/** A view that shows the one of its articles that `parameter` names. Its last article says that there is none. */
function addIndexedView(name, parameter, onShow) {
  routes.set(name, (query, view) => {
    const [articles, index] = [[...view.querySelectorAll("article")], view.querySelector(".index")];
    const position = query.has(parameter) ? articles.findIndex(({ dataset }) => dataset.name === query.get(parameter)) : 0;
    const chosen = articles.at(position);
    for (const article of articles) article.hidden = article !== chosen;
    markCurrent(index.children, index.children[position]?.getAttribute("href"));
    onShow?.(chosen, position);
    return { title: (index.children[position] ?? chosen).textContent, focus: index.querySelector(":focus") };
  });
}

let traceTimelines;
addIndexedView("studies", "study");
addIndexedView("traces", "trace", (article, position) => {
  const box = article.querySelector("figure > div");
  if (box) setChildren(box, zoomableTimeline((traceTimelines ??= dataOf("traces"))[position]));
});

/** Lets a long name break after a slash, and keeps each number on one line with its unit. */
function markBreaks(view) {
  for (const item of view.querySelectorAll(".sentences li:not(:has(*))")) {
    const parts = item.textContent.replace(/(?<=\d) (?=(s|min|h|days|MB|cores?|units?)\b)/g, "\u00a0").split(/(?<=\/)/);
    setChildren(item, parts.map((part) => [part, html("wbr")]));
  }
}

function fitToScreen() {
  fitTables();
  drawVisible();
}

let scrollTimer;
function rememberScroll() {
  clearTimeout(scrollTimer);
  remember({ scroll: scrollY });
}

/** `event` is absent when the page is first loaded. */
function navigate(event) {
  clearTimeout(scrollTimer);
  const { view, query } = currentLink();
  const scroll = history.state?.scroll;
  for (const other of views) other.hidden = other !== view;
  markCurrent(document.querySelectorAll(".top nav a"), `#${view.dataset.view}`);
  const { title, focus } = routes.get(view.dataset.view)?.(query, view) ?? {};
  document.title = [title, view.getAttribute("aria-label"), REPORT_TITLE].filter(Boolean).join(" · ");
  sortTables(view, query);
  markBreaks(view);
  fitToScreen();
  scrollTo(0, scroll ?? 0);
  const target = focus ?? view;
  if (event) target.focus({ preventScroll: scroll != null || target.getAttribute("tabindex") === "-1" });
}

history.scrollRestoration = "manual";
addEventListener("hashchange", navigate);
addEventListener("resize", fitToScreen);
addEventListener("click", rememberScroll, { capture: true });
addEventListener("beforeunload", rememberScroll);
addEventListener("scroll", () => {
  clearTimeout(scrollTimer);
  scrollTimer = setTimeout(rememberScroll, 150); // Browsers limit how often the history may be written.
});
navigate();

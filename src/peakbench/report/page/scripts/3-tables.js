// Sorting tables, and fitting them to the screen. A sort is a column's title, after a "-" if it descends.

const collator = new Intl.Collator("en", { numeric: true });

/** Marks the heading that `sort` names, and returns the items in its order. An unknown value goes last. */
function sortedBy(table, sort, items, valueOf) {
  const descending = sort?.startsWith("-");
  const headings = [...table.tHead.rows[0].cells];
  const column = headings.findIndex((heading) => heading.textContent === sort?.slice(descending ? 1 : 0));
  for (const heading of headings) heading.removeAttribute("aria-sort");
  if (column < 0) return items;
  headings[column].setAttribute("aria-sort", descending ? "descending" : "ascending");
  const isUnknown = (value) => value == null || Number.isNaN(value);
  const compare = (one, other) => (typeof one === "number" ? one - other : collator.compare(one, other));
  return items
    .map((item) => [valueOf(item, column), item])
    .sort(([one], [other]) =>
      (isUnknown(one) || isUnknown(other) ? isUnknown(one) - isUnknown(other) : (descending ? -1 : 1) * compare(one, other)))
    .map(([, item]) => item);
}

/** Calls `sortWith(sort)` when a heading is clicked. Figures descend at first, and a second click reverses. */
function onSort(table, sortWith) {
  table.tHead.addEventListener("click", ({ target }) => {
    const heading = target.closest("th");
    if (!heading) return;
    const current = heading.getAttribute("aria-sort");
    const descending = current ? current === "ascending" : heading.matches(".number:not(:first-child)");
    sortWith((descending ? "-" : "") + heading.textContent);
  });
}

/** Sorts the tables that Python wrote, each by its own parameter of the link. */
function sortTables(view, query) {
  const valueOf = ({ cells }, column) =>
    ("value" in cells[column].dataset ? parseFloat(cells[column].dataset.value) : cells[column].textContent);
  for (const table of view.querySelectorAll("[data-sort]")) {
    const sort = query.get(table.dataset.sort);
    if (sort === (table.sort ?? null)) continue;
    table.sort = sort;
    table.originalRows ??= [...table.tBodies[0].rows];
    setChildren(table.tBodies[0], sortedBy(table, sort, table.originalRows, valueOf));
  }
}

for (const table of document.querySelectorAll("[data-sort]")) {
  onSort(table, (sort) => sortTables(currentLink().view, setParameters({ [table.dataset.sort]: sort })));
}

/** Where a table is wider than its box, each row becomes a block of labelled figures, so that none is hidden. */
function fitTables() {
  const boxes = [...document.querySelectorAll(".table-box")].filter((box) => box.clientWidth);
  for (const box of boxes) {
    if (box.fittedWidth !== box.clientWidth) box.classList.remove("stacked");
    box.fittedWidth = box.clientWidth;
    if (box.scrollWidth > box.clientWidth) box.classList.add("stacked");
    const headings = box.querySelectorAll("th");
    for (const cell of box.querySelectorAll(".stacked td:not([data-label])")) {
      cell.dataset.label = headings[cell.cellIndex].textContent;
    }
  }
}

// A list that is filtered and sorted by the link, and whose items each open on a page of their own.

const PAGE_SIZE = 50;
const MAX_ROWS_ON_RETURN = 1000;

/**
 * The list of cases or of trials. Its description has:
 * - view, noun: the view's name, and what one item is called;
 * - items: in their order before any sort;
 * - filters: for each parameter, { title, values(item) }. An item matches if any of its values is the chosen one;
 * - search: optionally { title, text(item) };
 * - columns: each { title, value(item) }, with cell(item) if it shows more than the value, or numeric: true;
 * - identity(item): the parameters that name an item, of which `key` is in no link to the list;
 * - name(item), page(item, link): an item's title and content, where link(item, text) links to another.
 */
class ItemList {
  constructor(description) {
    Object.assign(this, description);
    // A column or a filter in which no item has a value is left out.
    const isUsed = (read) => this.items.some((item) => [read(item)].flat().some((value) => value != null));
    this.columns = this.columns.filter(({ value }) => isUsed(value));
    this.filters = Object.fromEntries(Object.entries(this.filters).filter(([, { values }]) => isUsed(values)));
    const section = document.querySelector(`[data-view=${this.view}]`);
    [this.list, this.detail, this.form, this.table, this.status, this.more] =
      [".list", "article", "form", "table", "[role=status]", ".more"].map((part) => section.querySelector(part));
    this.query = null;
    setChildren(this.table.tHead.rows[0], this.columns.map(({ title, numeric }) =>
      html("th", { scope: "col", class: numeric && "number" }, html("button", { type: "button" }, title))));
    setChildren(this.form,
      Object.entries(this.filters).map(([name, filter]) => this.menu(name, filter)),
      this.search && html("label", {}, this.search.title, html("input", { name: "text", type: "search" })));
    this.form.addEventListener("submit", (event) => event.preventDefault());
    this.form.addEventListener("input", ({ target }) => this.change({ [target.name]: target.value }));
    onSort(this.table, (sort) => this.change({ sort }));
    this.more.addEventListener("click", () => {
      const shown = this.table.tBodies[0].rows.length;
      this.showRows(shown + PAGE_SIZE);
      this.linkInRow(shown).focus();
    });
  }

  menu(name, { title, values }) {
    const found = new Set();
    for (const item of this.items) for (const value of values(item)) if (value) found.add(value);
    const choices = [...found].sort(collator.compare).map((value) => html("option", { value: asParameter(value) }, value));
    return html("label", {}, title, html("select", { name }, html("option", { value: "" }, "All"), choices));
  }

  route(query) {
    this.list.hidden = query.has(this.key);
    this.detail.hidden = !query.has(this.key);
    if (query.has(this.key)) return this.open(query);
    this.select(query);
    const place = this.matching.indexOf(this.lastOpened);
    const toLastOpened = place < MAX_ROWS_ON_RETURN ? Math.ceil((place + 1) / PAGE_SIZE) * PAGE_SIZE : 0;
    this.showRows(history.state?.rows ?? Math.max(toLastOpened, PAGE_SIZE));
    this.lastOpened = null;
    return { focus: this.linkInRow(place) };
  }

  change(parameters) {
    this.select(setParameters(parameters));
    this.showRows(PAGE_SIZE);
  }

  /** Filters and sorts the items as a link to the list asks. */
  select(query) {
    if (String(query) === this.query) return;
    this.query = String(query);
    for (const field of this.form.elements) {
      if (field.value !== (query.get(field.name) ?? "")) field.value = query.get(field.name) ?? "";
    }
    const words = (query.get("text") ?? "").toLowerCase().split(/\s+/).filter(Boolean);
    const chosen = [...query].filter(([name, value]) => value && Object.hasOwn(this.filters, name));
    const matching = this.items.filter((item) =>
      chosen.every(([name, value]) => this.filters[name].values(item).map(asParameter).includes(value)) &&
      (!this.search || words.every((word) => this.search.text(item).toLowerCase().includes(word))));
    this.matching = sortedBy(this.table, query.get("sort"), matching, (item, column) => this.columns[column].value(item));
  }

  showRows(count) {
    const rows = this.matching.slice(0, count).map((item) =>
      html("tr", {}, this.columns.map(({ value, cell = value, numeric }, column) =>
        html("td", { class: numeric && "number" }, column ? cell(item) : this.link(item, cell(item))))));
    const all = this.matching.length;
    setChildren(this.table.tBodies[0], rows);
    this.more.hidden = rows.length === all;
    this.status.textContent = all ? `Showing ${formatted(rows.length)} of ${formatted(all)}` : `No ${this.noun} matches these filters.`;
    remember({ rows: count });
    fitTables();
  }

  linkInRow(place) {
    return this.table.tBodies[0].rows[place]?.querySelector("a");
  }

  link(item, text) {
    const parameters = Object.entries(this.identity(item)).filter(([, value]) => value != null);
    return html("a", { href: `#${this.view}?${new URLSearchParams(parameters)}` }, text);
  }

  /** A link may leave out parts of an identity, and then opens the first item that has the others. */
  open(query) {
    const item = this.items.find((one) =>
      Object.entries(this.identity(one)).every(([name, value]) => !query.has(name) || asParameter(value) === query.get(name)));
    this.select(new URLSearchParams(history.state?.list ?? this.query ?? ""));
    remember({ list: this.query });
    this.lastOpened = item;
    const place = this.matching.indexOf(item);
    const neighbour = (by, text) => place >= 0 && this.matching[place + by] && this.link(this.matching[place + by], text);
    setChildren(this.detail,
      html("nav", { class: "stepper", "aria-label": `Other ${this.view}` },
        html("a", { href: `#${this.view}?${this.query}` }, "Back to the list"), neighbour(-1, "Previous"), neighbour(1, "Next")),
      item ? this.page(item, this.link.bind(this)) : html("h1", {}, `This report has no such ${this.noun}.`));
    return { title: item ? this.name(item) : `No such ${this.noun}`, focus: this.detail };
  }
}

/** The list's data is read only when its view is first shown. */
function addListView(view, describe) {
  let list;
  routes.set(view, (query) => (list ??= new ItemList({ view, ...describe(dataOf(view)) })).route(query));
}

const ROWS_AT_FIRST = 200;
const ROWS_ADDED = 1000;
const byText = new Intl.Collator("en", { numeric: true }).compare;

// A table whose order and filters are parameters in the address. Only some rows are laid out.
class Listing {
  constructor(root) {
    this.root = root;
    this.body = root.querySelector("tbody");
    this.rows = [...this.body.rows].map((element) => ({ element, ...element.dataset }));
    this.headings = [...root.querySelector("thead").lastElementChild.cells];
    this.facets = [...root.querySelectorAll(".facet")];
    this.input = root.querySelector("input");
    this.statuses = new Set(this.rows.map((row) => row.status));
    this.input?.addEventListener("input", () => this.change({ q: this.input.value, rows: "" }));
    root.addEventListener("click", ({ target }) => target.matches("button") && this.press(target));
  }

  get(name) {
    return address().parameters.get(this.root.dataset.key + name) ?? "";
  }

  change(values) {
    const { name, parameters } = address();
    for (const [key, value] of Object.entries(values)) {
      if (value) parameters.set(this.root.dataset.key + key, value);
      else parameters.delete(this.root.dataset.key + key);
    }
    replaceAddress(name, parameters);
    this.show();
  }

  press(button) {
    const facet = button.closest(".facet")?.dataset.facet;
    if (facet) {
      this.change({ [facet]: this.get(facet) === button.value ? "" : button.value, rows: "" });
    } else if (button.matches(".more")) {
      const first = this.body.rows.length;
      this.change({ rows: first + ROWS_ADDED });
      this.body.rows[first].querySelector("a").focus({ preventScroll: true });
    } else if (button.matches(".clear")) {
      const names = ["q", "rows", ...this.facets.map((each) => each.dataset.facet)];
      this.change(Object.fromEntries(names.map((name) => [name, ""])));
      this.input.focus();
    } else {
      // Columns count from 1, and a minus sign means descending.
      const heading = button.closest("th");
      const column = heading.cellIndex + 1;
      const before = Number(this.get("sort"));
      const usual = heading.matches(".text") ? column : -column;
      this.change({ sort: Math.abs(before) === column ? -before : usual });
    }
  }

  show() {
    const query = this.get("q");
    if (this.input && this.input.value !== query) this.input.value = query;
    const found = this.search(query);
    const chosen = this.facets.map(({ dataset }) => [dataset.facet, this.get(dataset.facet)]);
    const filters = chosen.filter(([, value]) => value);
    const passing = (tests) => found.filter((row) => tests.every(([key, value]) => row[key] === value));
    // A button counts the rows that pressing it would leave.
    for (const facet of this.facets) {
      this.showFacet(facet, passing(filters.filter(([key]) => key !== facet.dataset.facet)));
    }
    const rows = this.sorted(passing(filters));
    const most = Math.max(Number(this.get("rows")) || 0, ROWS_AT_FIRST);
    this.body.replaceChildren();
    for (const row of rows.slice(0, most)) this.body.append(row.element);
    if (this.input) this.showCount(rows.length, Boolean(query || filters.length));
  }

  // A word that is a status means that status, or "valid" would also find "invalid".
  search(query) {
    const words = query.toLowerCase().split(/\s+/).filter(Boolean);
    const has = (row, word) => {
      if (this.statuses.has(word)) return row.status === word;
      row.text ??= `${row.problem ?? ""} ${[...row.element.cells].map((cell) => cell.textContent).join(" ")}`.toLowerCase();
      return row.text.includes(word);
    };
    return this.rows.filter((row) => words.every((word) => has(row, word)));
  }

  showFacet(facet, rows) {
    const name = facet.dataset.facet;
    const chosen = this.get(name);
    const counts = new Map();
    for (const row of "quiet" in facet.dataset ? [] : this.rows) counts.set(row[name], 0);
    if (chosen) counts.set(chosen, 0);
    for (const row of rows) if (counts.has(row[name])) counts.set(row[name], counts.get(row[name]) + 1);
    const buttons = new Map([...facet.querySelectorAll("button")].map((each) => [each.value, each]));
    for (const [value, button] of buttons) if (!counts.has(value)) button.remove();
    for (const [value, count] of counts) {
      const button = buttons.get(value) ?? facet.appendChild(document.createElement("button"));
      button.value = value;
      button.textContent = `${value} (${count.toLocaleString("en")})`;
      button.setAttribute("aria-pressed", value === chosen);
    }
    facet.hidden = !counts.size;
  }

  sorted(rows) {
    const order = Number(this.get("sort"));
    const heading = this.headings[Math.abs(order) - 1];
    for (const each of this.headings) each.removeAttribute("aria-sort");
    if (!heading) return rows;
    heading.setAttribute("aria-sort", order > 0 ? "ascending" : "descending");
    const isText = heading.matches(".text");
    const keyed = rows.map((row) => {
      const text = row.element.cells[heading.cellIndex].textContent.trim();
      return [isText ? text : parseFloat(text.replace(/[$[]|,(?=\d)/g, "")), row];
    });
    const sign = Math.sign(order);
    // A figure that is unknown goes last, either way.
    const byNumber = (a, b) => isNaN(a) - isNaN(b) || sign * (a - b) || 0;
    keyed.sort(([a], [b]) => (isText ? sign * byText(a, b) : byNumber(a, b)));
    return keyed.map(([, row]) => row);
  }

  showCount(count, isFiltered) {
    const { noun } = this.root.dataset;
    const [matching, all, shown] = [count, this.rows.length, this.body.rows.length].map((n) => n.toLocaleString("en"));
    const isCut = this.body.rows.length < count;
    const text = !count ? `No ${noun} match.` : `${isFiltered ? matching : all} of ${all} ${noun}.`;
    this.root.querySelector(".count").textContent = isCut ? `${text} The first ${shown} are shown.` : text;
    this.root.querySelector(".clear").hidden = !isFiltered;
    this.root.querySelector(".more").hidden = !isCut;
  }
}


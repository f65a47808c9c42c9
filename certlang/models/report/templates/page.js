const overview = document.getElementById("overview");
const view = document.getElementById("view");
const title = document.title;
const scrolls = new Map();
let shown = "";

// A part is HTML that the templates have escaped, as gzip in base 64.
async function unpack(part) {
  const bytes = Uint8Array.from(atob(part.textContent), (c) => c.charCodeAt(0));
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  const template = document.createElement("template");
  template.innerHTML = await new Response(stream).text();
  for (const place of template.content.querySelectorAll("[data-include]")) {
    place.replaceWith(await unpack(document.getElementById(`part-${place.dataset.include}`)));
  }
  return template.content;
}

async function route() {
  const name = location.hash.slice(1);
  const part = document.getElementById(`part-${name}`);
  const content = part && (await unpack(part));
  if (name !== location.hash.slice(1)) return; // another link was followed meanwhile
  view.replaceChildren(content ?? "");
  view.hidden = !part;
  overview.hidden = !!part;
  view.querySelector(`.chip[href="#${CSS.escape(name)}"]`)?.setAttribute("aria-current", "page");
  document.title = part ? `${view.querySelector("h1")?.textContent} · ${title}` : title;
  if (part) view.focus({ preventScroll: true });
  // The state is set on a visit, so only Back and Forward find it.
  const section = !part && document.getElementById(name);
  if (history.state && scrolls.has(name)) scrollTo(0, scrolls.get(name));
  else if (section) section.scrollIntoView();
  else scrollTo(0, 0);
  history.replaceState(true, "");
  view.dataset.shown = shown = name;
}

function sortBy(heading) {
  const body = heading.closest("table").tBodies[0];
  const column = heading.cellIndex;
  const before = heading.getAttribute("aria-sort");
  const ascending = before ? before === "descending" : column === 0;
  const text = (row) => row.cells[column].textContent.trim();
  const number = (row) => parseFloat(text(row).replace(/[$,]/g, "").replace(/^-$/, "-1"));
  const order = (a, b) =>
    column ? number(a) - number(b) : text(a).localeCompare(text(b), "en", { numeric: true });
  body.append(...[...body.rows].sort((a, b) => (ascending ? order(a, b) : order(b, a))));
  for (const cell of heading.parentElement.cells) cell.removeAttribute("aria-sort");
  heading.setAttribute("aria-sort", ascending ? "ascending" : "descending");
}

addEventListener("DOMContentLoaded", route);
addEventListener("hashchange", route);
addEventListener("scroll", () => shown === location.hash.slice(1) && scrolls.set(shown, scrollY));
addEventListener("click", ({ target }) => target.matches("th button") && sortBy(target.parentElement));
addEventListener("input", ({ target }) => {
  const wanted = target.value.trim().toLowerCase();
  for (const row of view.querySelectorAll(".filtered tbody tr")) {
    row.hidden = !row.cells[0].textContent.toLowerCase().includes(wanted);
  }
});

const overview = document.getElementById("overview");
const view = document.getElementById("view");
const title = document.title;
const listingsIn = (root) => [...root.querySelectorAll(".listing")].map((each) => new Listing(each));
const overviewListings = listingsIn(overview);
const parts = new Map();
// Where the reader was on each visit. An entry of the history holds the name of its visit.
const places = new Map();
let visit = null;
let latestTurn = 0;

// An address is #name?parameters.
function address() {
  const [, name, query] = location.hash.match(/^#?([^?]*)\??(.*)$/s);
  return { name, parameters: new URLSearchParams(query) };
}

function replaceAddress(name, parameters) {
  const query = parameters.toString();
  history.replaceState(history.state, "", `#${name}${query && "?"}${query}`);
}

// A part is HTML that the templates have escaped, as gzip in base 64.
async function unpack(name) {
  const bytes = Uint8Array.from(atob(parts.get(name).textContent), (c) => c.charCodeAt(0));
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  const holder = document.createElement("template");
  holder.innerHTML = await new Response(stream).text();
  const { content } = holder.content.getElementById(name);
  for (const place of content.querySelectorAll("[data-include]")) {
    place.replaceWith(await unpack(place.dataset.include));
  }
  return content;
}

function unknown(name) {
  const content = document.getElementById("unknown").content.cloneNode(true);
  content.querySelector("code").textContent = name.slice(0, 200);
  return content;
}

const within = (selector) => [...(view.hidden ? overview : view).querySelectorAll(selector)];
const controls = () => within("a, button, input, summary");

function remember(focused = document.activeElement) {
  if (visit === null || history.state?.visit !== visit) return; // another view is on its way
  places.set(visit, {
    top: scrollY,
    focus: controls().indexOf(focused),
    open: within("details").map((each) => each.open),
    scrolls: within(".scroll, aside").map((each) => [each.scrollLeft, each.scrollTop]),
  });
}

function restore(place) {
  within("details").forEach((each, index) => (each.open = place.open[index]));
  within(".scroll, aside").forEach((each, index) => each.scrollTo(...place.scrolls[index]));
  controls()[place.focus]?.focus({ preventScroll: true });
  scrollTo(0, place.top);
}

async function route() {
  const turn = ++latestTurn;
  visit = null;
  const { name } = address();
  const section = [...overview.querySelectorAll("section")].find((each) => name && each.id === name);
  const isOverview = !name || Boolean(section);
  const isView = parts.has(name) && !name.startsWith("shared-");
  const content = isOverview ? null : isView ? await unpack(name) : unknown(name);
  if (turn !== latestTurn) return; // another link was followed meanwhile
  for (const listing of content ? listingsIn(content) : overviewListings) listing.show();
  view.replaceChildren(content ?? "");
  view.hidden = isOverview;
  overview.hidden = !isOverview;
  view.querySelector(`.chip[href="#${CSS.escape(name)}"]`)?.setAttribute("aria-current", "page");
  document.title = isOverview ? title : `${view.querySelector("h1").textContent} · ${title}`;
  if (!isOverview) view.focus({ preventScroll: true });
  // Only Back, Forward and a reload find a state.
  const current = history.state?.visit ?? Math.random();
  const place = places.get(current) ?? history.state?.place;
  if (place) restore(place);
  else if (section) section.scrollIntoView();
  else scrollTo(0, 0);
  visit = current;
  history.replaceState({ visit }, "");
  view.dataset.shown = name;
}

history.scrollRestoration = "manual";
addEventListener("DOMContentLoaded", () => {
  for (const part of document.querySelectorAll("[data-holds]")) {
    for (const name of part.dataset.holds.split(" ")) parts.set(name, part);
  }
  route();
});
// Unlike hashchange, this also fires between two entries of the history with the same address.
addEventListener("popstate", () => parts.size && route());
addEventListener("scroll", () => remember(), true);
addEventListener("focusin", () => remember());
addEventListener("click", ({ target }) => remember(target.closest("a") ?? undefined));
addEventListener("beforeunload", () => {
  remember();
  history.replaceState({ visit, place: places.get(visit) }, "");
});

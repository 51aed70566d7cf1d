// What the address shows. Each entry of the history keeps the reader's place, so that Back and a
// reload return to it. An address is `#section` or `#part?name=value`; `at` names an element.
const reportTitle = document.title;
const FOCUSABLE = "a[href], button, summary, input, select, h1";
let shownHash = null;
let shownMarkup = "";
let overviewPlace = history.state?.overviewPlace;
history.scrollRestoration = "manual";

const shownMain = () => (overview.hidden ? view : overview);
const isPart = (hash) => /^#(episode-|pair\?|office\?|search\?|findings(\?|$))/.test(hash);

// An element as the nearest id and a count from there, which holds while a page grows.
function pathTo(element, selector) {
  const home = element.closest("[id]");
  return [home.id, [home, ...home.querySelectorAll(selector)].indexOf(element)];
}

function elementAt([id, count], selector) {
  const home = document.getElementById(id);
  return home && [home, ...home.querySelectorAll(selector)][count];
}

function currentPlace() {
  const main = shownMain();
  const heat = main.querySelector(".heat");
  const focused = main.contains(document.activeElement) && document.activeElement;
  return {
    top: scrollY,
    heat: heat && [heat.scrollLeft, heat.scrollTop],
    filter: heat && filterState(),
    focus: focused && pathTo(focused, FOCUSABLE),
    folds: [...main.querySelectorAll("details")].map((each) => [pathTo(each, "details"), each.open]),
  };
}

async function returnTo(place) {
  if (place.filter) applyFilter(place.filter);
  for (const [path, open] of place.folds) elementAt(path, "details")?.toggleAttribute("open", open);
  await fillOpenParts();
  if (place.focus) focusOn(elementAt(place.focus, FOCUSABLE));
  if (place.heat) overview.querySelector(".heat").scrollTo(...place.heat);
  scrollTo(0, place.top);
}

function remember() {
  if (shownHash !== location.hash) return;
  const place = currentPlace();
  if (!overview.hidden) overviewPlace = place;
  history.replaceState({ place, overviewPlace }, "");
}

function focusOn(element) {
  if (element?.tabIndex < 0) element.setAttribute("tabindex", "-1");
  element?.focus({ preventScroll: true });
}

async function goTo(element) {
  if (element?.matches(".moments > li")) {
    element.classList.add("sought");
    for (const fold of element.querySelectorAll(":scope > details")) fold.open = true;
  }
  await fillOpenParts();
  focusOn(element ?? view.querySelector("h1"));
  if (element && !element.matches("a")) element.scrollIntoView();
  else scrollTo(0, 0);
}

async function route() {
  const hash = location.hash;
  const saved = history.state?.place;
  const wasPart = overview.hidden;
  shownHash = null;
  const markup = isPart(hash) ? await markupOf(hash.slice(1)) : "";
  if (location.hash !== hash) return;
  view.innerHTML = shownMarkup = markup;
  overview.hidden = isPart(hash);
  view.hidden = !isPart(hash);
  const heading = view.querySelector("h1")?.textContent;
  document.title = heading ? `${heading} · ${reportTitle}` : reportTitle;
  if (saved) {
    await returnTo(saved);
  } else if (isPart(hash)) {
    await goTo(document.getElementById(new URLSearchParams(hash.split("?")[1]).get("at")));
  } else {
    if (wasPart && overviewPlace) await returnTo(overviewPlace);
    const section = document.getElementById(hash.slice(1));
    if (section) await goTo(section);
  }
  if (location.hash !== hash) return;
  shownHash = hash;
  remember();
}

let rememberSoon;
for (const name of ["scroll", "toggle", "focusin"]) {
  addEventListener(name, () => {
    clearTimeout(rememberSoon);
    rememberSoon = setTimeout(remember, 150);
  }, true);
}
for (const name of ["click", "input", "submit", "beforeunload"]) addEventListener(name, remember);
addEventListener("hashchange", route);
addEventListener("DOMContentLoaded", () => {
  applyFilter();
  route();
});

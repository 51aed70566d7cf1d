// The table of tasks: its filter, and moving through it by keyboard.
const control = (id) => document.getElementById(id);
const SHOWN_ROWS = ".heat tbody tr:not([hidden], .beyond)";
const shownRows = () => [...overview.querySelectorAll(SHOWN_ROWS)];

function filterState() {
  return { search: control("search").value, only: control("only").value, all: control("more").pressed };
}

function applyFilter({ search, only, all } = filterState()) {
  const more = control("more");
  const sought = search.trim().toLowerCase();
  if (control("search").value !== search) control("search").value = search;
  control("only").value = only;
  more.pressed = all;
  let shown = 0;
  for (const row of overview.querySelectorAll(".heat tbody tr")) {
    const named = row.cells[0].textContent.toLowerCase().includes(sought);
    row.hidden = !named || (only !== "" && !row.querySelector(only));
    shown += !row.hidden;
    row.classList.toggle("beyond", !all && shown > more.dataset.from);
  }
  control("no-task").hidden = shown > 0;
  more.hidden = all || shown <= more.dataset.from;
  more.textContent = `Show all ${shown} tasks`;
  const trials = `${SHOWN_ROWS} a[href]`;
  makeTabStop(overview.querySelector(`${trials}[tabindex="0"]`) ?? overview.querySelector(trials));
}

// The whole table is one tab stop, and the arrow keys move within it.
function makeTabStop(link) {
  overview.querySelector('.heat a[tabindex="0"]')?.setAttribute("tabindex", "-1");
  link?.setAttribute("tabindex", "0");
}

overview.addEventListener("input", () => applyFilter());
overview.addEventListener("click", (event) => {
  if (event.target.id !== "more") return;
  const last = shownRows().length;
  applyFilter({ ...filterState(), all: true });
  shownRows()[last].querySelector("a[href]")?.focus();
});
overview.addEventListener("focusin", (event) => {
  if (event.target.matches(".heat a")) makeTabStop(event.target);
});
overview.addEventListener("keydown", (event) => {
  if (!event.target.matches(".heat a") || event.altKey || event.ctrlKey || event.metaKey) return;
  const linksIn = (row) => [...(row?.querySelectorAll("a[href]") ?? [])];
  const rows = shownRows().filter((row) => row.querySelector("a[href]"));
  const down = rows.indexOf(event.target.closest("tr"));
  const across = linksIn(rows[down]).indexOf(event.target);
  const step = {
    ArrowLeft: [0, -1], ArrowRight: [0, 1], ArrowUp: [-1, 0], ArrowDown: [1, 0],
    Home: [0, -across], End: [0, Infinity],
  }[event.key];
  if (!step) return;
  event.preventDefault();
  const links = linksIn(rows[down + step[0]]);
  links[Math.min(across + step[1], links.length - 1)]?.focus();
});

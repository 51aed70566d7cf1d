// What the viewer adds to the report: parts from its server, following the run, and forms.
const POLL_MILLISECONDS = 1500;
const statusLine = document.getElementById("status");
let viewVersion = overview.dataset.version;
let reviewer = "";

async function ask(path, options) {
  const answer = await fetch(new URL(path, location.origin + location.pathname), options).catch(() => {
    throw new Error("The viewer does not answer, so this page is not up to date.");
  });
  if (!answer.ok) throw new Error(await answer.text());
  return answer.text();
}
part = (address) => {
  const [name, ...query] = address.split("?");
  return ask(`part/${encodeURIComponent(name)}?${query.join("?")}`);
};

function tell(text) {
  statusLine.textContent = text;
  statusLine.hidden = !text;
}

// New markup would take away a selection, an open list or what the reader has typed.
function isInUse() {
  return !getSelection().isCollapsed || enlarged.open || document.activeElement.matches("main select");
}

const formValues = () => [...view.querySelectorAll("input:not([type=hidden]), select")]
  .map((each) => [pathTo(each, "input, select"), each.value]);

async function followOverview(hash) {
  const fresh = new DOMParser().parseFromString(await ask("."), "text/html");
  if (shownHash !== hash) return;
  const place = currentPlace();
  const main = fresh.getElementById("overview");
  overview.dataset.version = main.dataset.version;
  overview.replaceChildren(...main.childNodes);
  const nav = document.querySelector(".bar nav");
  const freshNav = fresh.querySelector(".bar nav");
  if (nav.innerHTML !== freshNav.innerHTML) nav.replaceWith(freshNav);
  await returnTo(place);
}

async function followPart(hash, version) {
  const markup = await part(hash.slice(1));
  if (shownHash !== hash) return;
  viewVersion = version;
  if (markup === shownMarkup) return;
  const [place, typed] = [currentPlace(), formValues()];
  view.innerHTML = shownMarkup = markup;
  for (const [path, value] of typed) {
    const field = elementAt(path, "input, select");
    if (field) field.value = value;
  }
  await returnTo(place);
}

async function catchUp() {
  const version = await ask("version");
  const hash = shownHash;
  if (hash === null || hash.startsWith("#search?")) return;
  if (overview.hidden) {
    if (version !== viewVersion) await followPart(hash, version);
  } else if (version !== overview.dataset.version) {
    await followOverview(hash);
  }
}

// A large run takes longer to read, so it is asked less often.
let lost = false;
async function follow() {
  const started = performance.now();
  if (!document.hidden && !isInUse()) {
    try {
      await catchUp();
      if (lost) tell("");
      lost = false;
    } catch (error) {
      lost = true;
      tell(error.message);
    }
  }
  setTimeout(follow, Math.max(POLL_MILLISECONDS, 4 * (performance.now() - started)));
}
setTimeout(follow, POLL_MILLISECONDS);

addEventListener("submit", async (event) => {
  event.preventDefault();
  const form = event.target;
  const fields = new FormData(form, event.submitter);
  if (form.dataset.show) {
    location.hash = `${form.dataset.show}?${new URLSearchParams(fields)}`;
    return;
  }
  try {
    const body = JSON.stringify(Object.fromEntries(fields));
    tell(await ask("review", { method: "POST", headers: { "Content-Type": "application/json" }, body }));
    reviewer = fields.get("by");
    form.elements.reason.value = "";
    await catchUp();
  } catch (error) {
    form.querySelector("output").textContent = error.message;
  }
});
view.addEventListener("focusin", (event) => {
  const name = event.target.form?.elements.by;
  if (name && !name.value) name.value = reviewer;
});

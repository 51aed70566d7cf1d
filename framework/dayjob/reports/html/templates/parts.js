// Loading the pieces of the page that are shown only when asked for.
"use strict";
const overview = document.getElementById("overview");
const view = document.getElementById("episode");
const loads = new Map();
const arrivals = new Map();

window.dayjobPart = (key, markup) => arrivals.get(key)?.(markup);

// A part is markup that dayjob rendered, with all of the agent's text already escaped.
// The viewer replaces this function with one that asks its server.
let part = async (address) => {
  const key = address.split("?")[0];
  const embedded = document.getElementById(`part-${key}`);
  if (embedded) return embedded.innerHTML;
  if (!view.dataset.folder || !/^[\w-]+$/.test(key)) throw new Error("This report has no such episode.");
  if (!loads.has(key)) {
    loads.set(key, new Promise((resolve, reject) => {
      const script = document.createElement("script");
      const folder = decodeURIComponent(view.dataset.folder);
      arrivals.set(key, resolve);
      script.src = `./${view.dataset.folder}/${key}.part.js`;
      script.onerror = () => {
        loads.delete(key);
        reject(new Error(`This is not in the folder ${folder}. Keep that folder beside the page.`));
      };
      document.head.append(script);
    }));
  }
  return loads.get(key);
};

function markupOf(address) {
  return part(address).catch((error) => {
    const notice = document.createElement("p");
    notice.className = "notice";
    notice.textContent = error.message;
    return notice.outerHTML;
  });
}

// Files and images load when the `details` around them opens.
function fillOpenParts() {
  const slots = [...view.querySelectorAll("[data-part]:empty")];
  return Promise.all(slots.filter((slot) => !slot.closest("details:not([open])")).map((slot) => {
    slot.filled ??= markupOf(slot.dataset.part).then((markup) => { slot.innerHTML = markup; });
    return slot.filled;
  }));
}
view.addEventListener("toggle", fillOpenParts, true);

const enlarged = document.getElementById("enlarged");
view.addEventListener("click", (event) => {
  const picture = event.target.closest(".enlarge")?.querySelector("img");
  if (!picture) return;
  enlarged.querySelector("div").replaceChildren(picture.cloneNode());
  enlarged.showModal();
});
enlarged.addEventListener("click", () => enlarged.close());

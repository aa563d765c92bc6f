// Shows the page that the address names. A page is made once, and keeps its work.

import { words } from "./dom.js";
import { analyse } from "./pages/analyse.js";
import { design } from "./pages/design.js";
import { dose } from "./pages/dose.js";
import { evidence } from "./pages/evidence.js";
import { review } from "./pages/review.js";

const made = new Map();

/** Takes a trial file to the design page. @param {string} text */
function openDesign(text) {
  open("design").dispatchEvent(new CustomEvent("trial", { detail: text }));
  location.hash = "design";
}

const PAGES = new Map(Object.entries({ design, evidence, dose, analyse, review }));

/** @param {string} name */
function open(name) {
  if (!made.has(name)) {
    made.set(name, document.querySelector("main").appendChild(PAGES.get(name)(openDesign)));
  }
  return made.get(name);
}

function show() {
  const name = PAGES.has(location.hash.slice(1)) ? location.hash.slice(1) : "design";
  open(name);
  for (const [own, page] of made) page.hidden = own !== name;
  for (const link of document.querySelectorAll("nav a")) {
    link.ariaCurrent = link.hash === `#${name}` ? "page" : null;
  }
  document.title = `${words(name)} · Equipoise`;
}

addEventListener("hashchange", show);
// A file that misses its target would otherwise replace the page.
for (const name of ["dragover", "drop"]) addEventListener(name, (event) => event.preventDefault());
show();

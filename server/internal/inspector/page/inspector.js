// Keeps the page in step with the address and the emulator. A view has up to three methods:
//
//   show(place)                    at once, when the address changes
//   load(place, overview, signal)  after that, and at each poll
//   fail({ title, text })          when there is nothing to load from

import { here } from "./address.js";
import { ask, Refusal } from "./ask.js";
import { loadCatalogue } from "./catalogue.js";
import { byId } from "./dom.js";
import { showOverview, showPlace, showTrouble } from "./header.js";
import { journal } from "./journal.js";
import { replay } from "./replay.js";
import { resources } from "./resources.js";
import { rules } from "./rules.js";

const pollInterval = 1000;
const patience = 3000;
const views = { journal, resources, rules, replay };

function troubleOf(error) {
  if (error instanceof Refusal) return { title: "The emulator refused", text: error.message };
  return error.name === "TimeoutError"
    ? { title: "The emulator does not answer", text: `It has been silent for over ${patience / 1000} seconds, and may be paused or hung.` }
    : { title: "The emulator is down", text: `Nothing answers at ${location.host}. The page goes on when it is back.` };
}

// Only the overview has a time limit. A load may rightly take long, so it runs beside the polls, one at a time.
function watch(view, place, signal) {
  let loading = false;

  async function load(overview) {
    loading = true;
    try {
      await loadCatalogue(overview.run, signal);
      await view.load?.(place, overview, signal);
    } catch (error) {
      if (error instanceof Refusal) view.fail?.(troubleOf(error));
      else if (!signal.aborted) reportError(error);
    }
    loading = false;
  }

  async function poll() {
    try {
      const overview = await ask("overview", { project: place.query.project }, { signal: AbortSignal.any([signal, AbortSignal.timeout(patience)]) });
      showOverview(overview, place);
      showTrouble(null);
      if (!loading) load(overview);
    } catch (error) {
      if (signal.aborted) return;
      showTrouble(troubleOf(error));
      view.fail?.(troubleOf(error));
    }
    setTimeout(() => signal.aborted || document.hidden || poll(), pollInterval);
  }

  poll();
}

let watching;

function follow() {
  const place = here();
  if (!Object.hasOwn(views, place.view)) return location.replace("#journal");
  for (const name of Object.keys(views)) byId(name).hidden = name !== place.view;
  showPlace(place);
  views[place.view].show?.(place);
  watching?.abort();
  watching = new AbortController();
  watch(views[place.view], place, watching.signal);
}

addEventListener("hashchange", follow);
document.addEventListener("visibilitychange", follow);
addEventListener("keydown", (event) => {
  if (event.key === "/" && !event.ctrlKey && !event.metaKey && !event.target.matches("input[type=search], #as-of, textarea")) {
    event.preventDefault();
    document.querySelector("main:not([hidden]) input[name=search]")?.focus();
  }
});
follow();

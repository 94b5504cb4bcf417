// The header: the views' tabs, the project, the clock, and whether the emulator answers.

import { amend, href } from "./address.js";
import { byId, draw, el } from "./dom.js";

const byProject = ["journal", "resources"];
const lastPlaces = new Map();
let known = { projects: [] };

byId("project").addEventListener("change", ({ target }) => amend({ project: target.value }));

// Each tab leads back to where its view was left, in the project that was picked last.
export function showPlace(place) {
  lastPlaces.delete(place.view);
  lastPlaces.set(place.view, place);
  const project = [...lastPlaces.values()].findLast(({ view }) => byProject.includes(view))?.query.project;
  for (const tab of document.querySelectorAll("nav a")) {
    const { view } = tab.dataset;
    const { id, query } = lastPlaces.get(view) ?? {};
    tab.href = href({ view, id, query: byProject.includes(view) ? { ...query, project } : query });
    tab.ariaCurrent = view === place.view ? "page" : null;
  }
  byId("project").hidden = !byProject.includes(place.view);
  drawProjects(place.query.project);
}

export function showOverview(overview, place) {
  known = overview;
  drawProjects(place.query.project);
  const now = new Date(overview.now).toISOString().slice(0, 19).replace("T", " ");
  draw(byId("clock"), now, () => `${now} UTC`);
}

function drawProjects(chosen = "") {
  const ids = [...new Set(["", ...known.projects, chosen])];
  draw(byId("project"), [ids, known.truncated], () => [
    ids.map((id) => new Option(id || "All projects", id)),
    known.truncated && Object.assign(new Option("More exist: add ?project= to the address"), { disabled: true }),
  ]);
  if (byId("project").value !== chosen) byId("project").value = chosen;
}

export function showTrouble(trouble) {
  document.body.classList.toggle("cut-off", Boolean(trouble));
  draw(byId("trouble"), [trouble], () => trouble && [el("b", `${trouble.title}. `), trouble.text, " What is shown may be out of date."]);
}

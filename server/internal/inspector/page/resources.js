// The Resources view: what is stored now.

import { href } from "./address.js";
import { ask } from "./ask.js";
import { badge, code, counted, el, fill, link, notice } from "./dom.js";
import { writesLink } from "./exchange.js";
import { dotted, locationOf, projectOf, withoutCollections } from "./names.js";
import { noMatch, saying, Split } from "./split.js";
import { Tree } from "./tree.js";

// Resources of two kinds may share a name, so an id has both. A link from the journal knows only the name.
const idOf = ({ kind, name }) => `${kind} ${name}`;

function stateBadge(state) {
  const tone = /ERROR|FAILED|DEGRADED/.test(state) ? "failed" : /^(RUNNING|ACTIVE|DONE|SUCCEEDED|READY)$/.test(state) ? "succeeded" : "plain";
  return state && badge(tone, state);
}

async function list({ project, search }, overview, options) {
  const { resources: items, truncated } = await ask("resources", { project, search, pools: true, brief: true }, options);
  return {
    items,
    count: truncated ? `The first ${counted(items.length, "resource")}. Search to find the others.` : counted(items.length, "resource"),
    empty: project || search ? noMatch("resource") : notice("No resources yet", el("p", "What clients create appears here.")),
  };
}

const row = ({ kind, name, state }) => [
  el("div.line", el("b.grow", withoutCollections(name)), stateBadge(state)),
  el("div.line.faint", el("span.grow", dotted(projectOf(name), locationOf(name))), kind),
];

// The resource that is open. Its value changes in place, so that the reader's folds and search stay.
let open = {};

function detail({ kind, name }) {
  const [cluster, pool] = name.split("/nodePools/");
  return el("article",
    el("div.title", open.state, el("h2", code(name.split("/").at(-1)))),
    el("p", code(name)),
    el("p.faint", kind),
    el("p.actions",
      /^(dataproc|gke)\./.test(kind) && writesLink(name),
      kind === "gke.cluster" && link(href({ view: "resources", query: { search: `${name}/nodePools` } }), "Its node pools"),
      pool && link(href({ view: "resources", id: idOf({ kind: "gke.cluster", name: cluster }) }), "Its cluster")),
    open.tree.node);
}

async function record(place, overview, options) {
  const { id } = place;
  if (id === "") return saying("Pick a resource", "It shows what a client would read now.");
  const name = id.slice(id.indexOf(" ") + 1);
  const resource = (await ask("resources", { name, pools: true }, options)).resources.find((one) => id === name || id === idOf(one));
  if (!resource) return saying("This resource is gone", name, "It was deleted, or the emulator was reset or restarted.");
  if (id === name) location.replace(href({ ...place, id: idOf(resource) }));
  if (open.id !== idOf(resource)) open = { id: idOf(resource), tree: new Tree(resource.value), state: el("span") };
  open.tree.show(resource.value);
  fill(open.state, stateBadge(resource.state));
  return { content: id, build: () => detail(resource) };
}

export const resources = new Split("resources", { list, row, record, locate: (resource) => ({ id: idOf(resource) }) });

// The Journal view: requests as they come, the newest first.

import { amend } from "./address.js";
import { remembering } from "./ask.js";
import { badge, button, byId, command, counted, draw, el, notice } from "./dom.js";
import { exchangeDetail, outcomeBadge } from "./exchange.js";
import { dotted, locationOf, ownPart, withoutCollections } from "./names.js";
import { noMatch, saying, Split } from "./split.js";

const pageSize = 100;
const mostHeld = 2000; // rows beyond those asked for, that a reader's place in the list keeps there
const askList = remembering();
const askHeld = remembering();
const askRecord = remembering();

let shown = { filter: "", wanted: pageSize, items: [] };

const sum = (counts) => Object.values(counts).reduce((a, b) => a + b);

// newest loads the rows that are wanted, and more if new ones would push the reader's out. One beyond tells whether older ones exist.
async function newest(parameters, stamp, options) {
  const { wanted, items } = shown;
  const reachBack = items[journal.rows.held]?.sequence ?? Infinity;
  for (let last = Math.max(wanted, items.length) + 1; ; last += pageSize * 4) {
    const { exchanges, dropped } = await askList(stamp, "journal", { ...parameters, brief: true, last }, options);
    const all = exchanges.toReversed();
    const length = Math.min(wanted + mostHeld, Math.max(wanted, all.findLastIndex(({ sequence }) => sequence >= reachBack) + 1));
    if (length < last) return { exchanges: all.slice(0, length), more: all.length > length, dropped };
  }
}

// countsOf says how many requests of each outcome the journal holds, and under "" of all.
function countsOf({ writes, reads }, withReads) {
  const counts = Object.fromEntries(Object.keys(writes).map((outcome) => [outcome, writes[outcome] + (withReads ? reads[outcome] : 0)]));
  return { ...counts, "": sum(counts) };
}

function drawCounts(counts) {
  for (const node of document.querySelectorAll("[data-outcome]")) {
    const n = counts[node.dataset.outcome];
    draw(node, n, () => n.toLocaleString("en"));
    node.classList.toggle("some", n > 0);
  }
}

// extent says how much of what the filter picks is listed. Matches are not counted past the list, as that takes their findings.
function extent({ search, outcome = "", kind, reads }, { exchanges, more, dropped }, counts) {
  const noun = reads ? "request" : "write";
  const all = search || kind ? counted(exchanges.length, `matching ${noun}`) : counted(counts[outcome], `${outcome} ${noun}`.trim());
  if (!more) return dotted(all, dropped && `the journal has dropped ${counted(dropped, "older one")}`);
  return search || kind ? `The newest ${all}` : `The newest ${exchanges.length.toLocaleString("en")} of ${all}`;
}

async function list(filter, { run, requests }, options) {
  const { project, search, outcome, kind, reads } = filter;
  const key = JSON.stringify([run, filter]);
  if (shown.filter !== key) shown = { filter: key, wanted: pageSize, items: [] };
  const found = await newest({ project, search, outcome, kind, writes: !reads }, [run, requests], options);
  options.signal.throwIfAborted();
  shown.items = found.exchanges.map((exchange) => ({ ...exchange, run }));
  byId("older").hidden = !found.more;
  const counts = countsOf(requests, reads);
  drawCounts(counts);
  return { items: shown.items, count: extent(filter, found, counts), empty: emptyList(filter, requests) };
}

function emptyList({ project, search, outcome, kind, reads }, requests) {
  const showReads = !reads && sum(requests.reads) > 0 && button("Show reads too", () => amend({ reads: "true" }));
  if (project || search || outcome || kind) return noMatch("request", showReads);
  if (showReads) return notice("Only reads so far", el("p.actions", showReads));
  return notice("No requests yet", el("p", "They appear here as they come."), el("div.narrow-only", firstSteps()));
}

const firstSteps = () => [
  el("p", "Send one:"),
  command(`curl '${location.origin}/v1/projects/demo/regions/us-central1/clusters' -d '{"clusterName": "etl", "config": {"gceClusterConfig": {"shieldedInstanceConfig": {}}}}'`),
  el("p", "Or point this shell's Terraform, gcloud and client libraries here:"),
  command(`eval "$(emulator env --url '${location.origin}')"`),
];

function row(exchange) {
  const name = exchange.resource || exchange.path;
  const isNested = /\/clusters\/[^/]+\/[^/]+\//.test(name); // in full, a pool's own name would be cut off
  const error = exchange.error ?? exchange.operationError;
  return [
    el("div.line", outcomeBadge(exchange), el("b", exchange.method), el("span.grow", isNested ? withoutCollections(name) : ownPart(name)),
      exchange.kinds?.filter((kind) => kind !== "defaulted" && kind !== "rejected")
        .map((kind) => (kind === "changed" && exchange.onlyRespelled ? badge("plain", "respelled") : badge(kind)))),
    error && el("div.line.failed", el("span.grow.toned", error)),
    el("div.line.faint", el("span.grow", dotted(exchange.project, locationOf(name), exchange.api)), exchange.time.slice(11, 19)),
  ];
}

async function record({ id, query }, { run, requests }, options) {
  if (id === "") {
    return requests.newest === 0 && !query.project
      ? { content: "first steps", build: () => notice("See what Google does to a request", firstSteps()) }
      : saying("Pick a request", "It shows what was sent, what was stored, and the rule behind each difference.");
  }
  if (!query.run) amend({ run }); // a number alone would name another request after a restart
  if (query.run && query.run !== run) return saying(`Request ${id} is gone`, "The emulator has been restarted since this link was made.");
  if (!/^[1-9]\d{0,14}$/.test(id)) return saying(`There is no request ${id}`);
  const only = { after: id - 1, before: Number(id) + 1 };
  // A request can only go or fail late, so it is asked for again briefly.
  const [held] = (await askHeld([run, requests], "journal", { ...only, brief: true }, options)).exchanges;
  const [exchange] = held ? (await askRecord([run, held.operationError], "journal", only, options)).exchanges : [];
  return exchange
    ? { content: [run, id, exchange.operationError], build: () => exchangeDetail(exchange) }
    : saying(`Request ${id} is gone`, "Its project was reset, or newer requests have pushed it out of the journal.");
}

export const journal = new Split("journal", { list, row, record, locate: ({ sequence, run }) => ({ id: String(sequence), run }) });

byId("older").addEventListener("click", () => {
  shown.wanted = shown.items.length + pageSize * 5;
  byId("journal").querySelector(".rows").lastChild.focus({ preventScroll: true });
  dispatchEvent(new Event("hashchange")); // loads now, not at the next poll
});

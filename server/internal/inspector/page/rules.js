// The Rules view. The server searches, as it does for the command.

import { remembering } from "./ask.js";
import { ruleNamed, sourceLink } from "./catalogue.js";
import { badge, code, counted, el } from "./dom.js";
import { noMatch, saying, Split } from "./split.js";

const askOnce = remembering();

async function list({ search }, { run }, options) {
  const items = await askOnce(run, "rules", { search }, options);
  return { items, count: counted(items.length, "rule"), empty: noMatch("rule") };
}

const row = ({ id, does }) => [el("div.line", el("b.grow", id)), el("div.faint.two-lines", does)];

const claim = ({ rank, about, reasoning, sources = [] }) => el("div.claim",
  badge(rank === "inferred" ? "plain" : "succeeded", rank),
  el("div", about && el("div", `For ${about}`), reasoning && el("div.faint", reasoning), sources.map((source) => el("div", sourceLink(source)))));

function detail({ id, does, advice, fields, since, until, claims }) {
  const months = [since && `from ${since}`, until && `until ${until}`].filter(Boolean).join(" ");
  return el("article.rule",
    el("h2", code(id)),
    months && el("p.faint", `Holds ${months}`),
    el("h4", "What Google does"), el("p", does),
    el("h4", "What to do"), el("p", advice),
    fields && [el("h4", "Fields"), fields.map((field) => el("div", code(field)))],
    el("h4", "Evidence"), claims.map(claim));
}

function record({ id }, { run }) {
  if (id === "") {
    return saying("Pick a rule", "Each says one thing that Google does to requests, and how that is known.",
      "Search by a word, a field in any spelling such as disk_size_gb, or an issue's number or link.");
  }
  return ruleNamed(id) ? { content: [run, id], build: () => detail(ruleNamed(id)) } : saying("There is no such rule", id);
}

export const rules = new Split("rules", { list, row, record, locate: ({ id }) => ({ id }) });

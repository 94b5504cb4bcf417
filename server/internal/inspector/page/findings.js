// Findings, for the journal and for replay.

import { ruleLink, ruleNamed, sourceLink } from "./catalogue.js";
import { badge, code, counted, el, fold } from "./dom.js";
import { isObject, Tree } from "./tree.js";

function entries(value) {
  if (Array.isArray(value) && value.length > 0) return value.map((item) => JSON.stringify(item));
  if (isObject(value) && Object.keys(value).length > 0) return Object.entries(value).map(([key, inner]) => `${key}: ${JSON.stringify(inner)}`);
  return value === undefined ? [] : [JSON.stringify(value)];
}

// side shows a list or a map an entry a line, and marks those that the other side lacks.
function side(label, value, other) {
  const others = new Set(entries(other));
  return el("div", el("h4", label),
    value === undefined ? el("div.faint", "nothing") : entries(value).map((text) => el(others.has(text) ? "div" : "mark", code(text))));
}

function reason(id) {
  const rule = ruleNamed(id);
  const [claim] = rule?.claims ?? [];
  return el("div.why",
    rule && [el("p", rule.does), el("p", el("b", "What to do: "), rule.advice)],
    el("p.faint", "Rule ", ruleLink(id), claim && ` · ${claim.rank} `, claim?.sources && ["in ", sourceLink(claim.sources[0])]));
}

// findingCards explains a rule once, after the last of its findings in a row. It does not repeat what has been said.
export function findingCards(findings, said = "") {
  return findings.map(({ kind, field, sent, stored, rule, message }, i) => el(`section.finding.${kind}`,
    el("div.title", badge(kind), el("h3", field ? code(field) : "the request")),
    message && !said.endsWith(message) && el("p", message),
    el("div.sides", kind === "rejected" ? sent !== undefined && side("Sent", sent) : [side("Sent", sent, stored), side("Stored", stored, sent)]),
    rule && rule !== findings[i + 1]?.rule && reason(rule)));
}

export function foldedFindings(title, findings = []) {
  return findings.length > 0 && fold([title, el("span.faint", ` ${counted(findings.length, "field")}`)], () =>
    findings.map(({ field, sent, stored, rule }) => el("div.pair",
      el("div", code(field), rule && el("div.small", ruleLink(rule))),
      el("div", sent !== undefined && el("div.faint", code(`${JSON.stringify(sent)} →`)), entries(stored).map((text) => el("div", code(text)))))));
}

export function bodies({ sent, stored }) {
  return [["The whole request", sent], ["The whole resource, as stored", stored]]
    .map(([title, value]) => value !== undefined && fold(title, () => new Tree(value).node));
}

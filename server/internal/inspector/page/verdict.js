// A replay's verdict. The server has ordered, folded and worded it, as for the command.

import { code, el } from "./dom.js";
import { citing } from "./editor.js";
import { bodies, findingCards, foldedFindings } from "./findings.js";

function contrast({ summary, agrees, differences = [] }) {
  return el(`section.contrast.${agrees ? "succeeded" : "finding.changed"}`,
    el(agrees ? "p.faint" : "h3", citing(summary)),
    differences.map(({ field, google, emulator }) => el("div.difference", code(field),
      el("div.sides", el("div", el("h4", "Google"), el("mark", code(google))), el("div", el("h4", "Emulator"), el("div", code(emulator)))))));
}

function stepDetail(step) {
  const { shown = [], respelled, defaulted } = step.findings;
  const differs = step.google && !step.google.agrees;
  const tone = step.fails ? "failed" : differs || shown.length > 0 || !step.outcome.startsWith("2") ? "plain" : "succeeded";
  return el("article.step",
    el("h2", code(step.title)),
    el("p.faint", citing(`line ${step.line}`), step.times > 1 && `, ${step.times} times`),
    el(`p.callout.outcome.${tone}`, step.outcome, step.unchanged && el("span.faint", " · all that was sent reads back unchanged")),
    step.google && contrast(step.google),
    findingCards(shown, step.outcome),
    foldedFindings("Only respelled", respelled),
    foldedFindings("Filled in by default", defaulted),
    bodies(step));
}

export function verdictDetail({ steps, described = [], sections = [] }) {
  return [
    steps.map(stepDetail),
    described.map((one) => el("article", el("h2", "After the last request"), contrast(one))),
    sections.map(({ title, notes }) => el("article.notes", el("h4", title),
      notes.map(({ line, text }) => el("p", citing(line ? `line ${line}: ${text}` : text))))),
  ];
}

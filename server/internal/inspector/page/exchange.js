// One request of the journal in full.

import { href } from "./address.js";
import { badge, code, el, link } from "./dom.js";
import { bodies, findingCards, foldedFindings } from "./findings.js";
import { dotted, locationOf } from "./names.js";
import { isObject, leaves } from "./tree.js";

export function outcomeBadge({ status, operationError }) {
  return operationError ? badge("failed") : badge(status < 400 ? "succeeded" : "failed", String(status));
}

// The quotes keep clusters/etl from finding clusters/etl-2.
export const writesLink = (name) => link(href({ view: "journal", query: { search: `"${name}"` } }), "Writes to this resource");

// kept finds what reads back as it was sent. A request may wrap the resource in one of its fields.
function kept({ sent, stored }) {
  if (!isObject(sent) || !isObject(stored)) return [];
  const storedLeaves = new Map(leaves(stored).map(([path, value]) => [path, JSON.stringify(value)]));
  const same = new Map([sent, ...Object.values(sent).filter(isObject)]
    .flatMap((part) => leaves(part))
    .filter(([path, value]) => storedLeaves.get(path) === JSON.stringify(value)));
  return [...same].map(([field, value]) => ({ field, stored: value }));
}

export function exchangeDetail(exchange) {
  const { sequence, method, path, project, resource, status, error, operationError, findings = [], respelled = [] } = exchange;
  const isRespelled = ({ field }) => respelled.includes(field);
  const causes = findings.filter((finding) => finding.kind !== "defaulted" && !isRespelled(finding));
  const protocol = exchange.protocol === "grpc" ? "gRPC" : "REST";
  return el("article",
    el("div.title", outcomeBadge(exchange), el("h2", method)),
    el("p", code(path)),
    el("p.faint", dotted(`Request ${sequence}`, exchange.time.slice(11, 19), project, locationOf(resource || path), exchange.api, protocol)),
    resource && el("p.actions",
      writesLink(resource),
      exchange.stored && link(href({ view: "resources", id: resource }), "The resource now")),
    error && el("p.callout.failed", error),
    operationError && el("p.callout.failed", el("b", `Accepted with ${status}, then it fails: `), operationError),
    exchange.stored && causes.length === 0 && !operationError && el("p.callout.succeeded", `All that was sent reads back${respelled.length > 0 ? ", some of it in another spelling" : " unchanged"}.`),
    findingCards(causes, error ?? operationError),
    foldedFindings("Only respelled", findings.filter(isRespelled)),
    foldedFindings("Stored as sent", kept(exchange)),
    foldedFindings("Filled in by default", findings.filter(({ kind }) => kind === "defaulted")),
    bodies(exchange));
}

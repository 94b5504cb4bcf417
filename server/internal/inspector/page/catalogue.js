// Every rule by its id, for whatever names one.

import { href } from "./address.js";
import { remembering } from "./ask.js";
import { code, el, link } from "./dom.js";

const askOnce = remembering();
let rules = [];

export async function loadCatalogue(run, signal) {
  rules = await askOnce(run, "rules", {}, { signal });
}

export const ruleNamed = (id) => rules.find((rule) => rule.id === id);

export const ruleLink = (id) => link(href({ view: "rules", id }), code(id));

// A source's name is a place, and then perhaps a note.
export function sourceLink({ name, url }) {
  const [place, ...note] = name.split(" ");
  const anchor = Object.assign(link(url, code(place.replace("https://", ""))), { target: "_blank", rel: "noreferrer" });
  return el("span", anchor, note.map((word) => ` ${word}`));
}

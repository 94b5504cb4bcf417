// A JSON value that folds, and whose fields can be searched.

import { button, code, copyButton, counted, el, fill } from "./dom.js";

export const isObject = (value) => value !== null && typeof value === "object" && !Array.isArray(value);

// children lists [key, path, value] for each member or item; of a plain value, none.
function children(value, path) {
  if (Array.isArray(value)) return value.map((item, i) => [String(i), `${path}[${i}]`, item]);
  return isObject(value) ? Object.entries(value).map(([key, inner]) => [key, path ? `${path}.${key}` : key, inner]) : [];
}

// leaves lists [path, value] for each plain value.
export function leaves(value, path = "") {
  const inner = children(value, path);
  return inner.length === 0 ? [[path, value]] : inner.flatMap(([, innerPath, child]) => leaves(child, innerPath));
}

const folded = (text) => text.toLowerCase().replaceAll("_", "");
const shown = (value) => el(`span.${typeof value}`, code(JSON.stringify(value)));

export class Tree {
  #value;
  #search = Object.assign(el("input"), { type: "search", placeholder: "Find a field or a value", ariaLabel: "Find a field or a value" });
  #fields = el("div.fields");

  constructor(value) {
    const setAll = (open) => this.#fields.querySelectorAll("details").forEach((branch) => (branch.open = open));
    this.#search.addEventListener("input", () => this.#draw());
    this.node = el("div.tree",
      el("div.actions", this.#search, button("Unfold all", () => setAll(true)), button("Fold all", () => setAll(false)),
        copyButton("Copy JSON", () => JSON.stringify(this.#value, null, 2))),
      this.#fields);
    this.show(value);
  }

  show(value) {
    if (JSON.stringify(value) === JSON.stringify(this.#value)) return;
    this.#value = value;
    this.#draw();
  }

  // Folds and focus outlast a new value, by their paths.
  #draw() {
    const summaries = () => [...this.#fields.querySelectorAll("summary")];
    const open = new Set(summaries().filter((summary) => summary.parentNode.open).map((summary) => summary.title));
    const focused = summaries().find((summary) => summary === document.activeElement)?.title;
    const words = folded(this.#search.value).split(/\s+/).filter(Boolean);
    fill(this.#fields, words.length > 0 ? this.#matches(words) : this.#branches(this.#value, "", open));
    summaries().find((summary) => summary.title === focused)?.focus({ preventScroll: true });
  }

  #matches(words) {
    const found = leaves(this.#value).filter(([path, value]) => words.every((word) => folded(`${path} ${JSON.stringify(value)}`).includes(word)));
    return found.length > 0 ? found.map(([path, value]) => el("div.pair", el("div", code(path)), shown(value))) : el("p.faint", "No field matches.");
  }

  #branches(parent, parentPath, open) {
    return children(parent, parentPath).map(([key, path, value]) => {
      const size = children(value, path).length;
      if (size === 0) return el("div.leaf", el("span.faint", code(`${key}: `)), shown(value));
      const hint = typeof value.name === "string" ? value.name : counted(size, Array.isArray(value) ? "item" : "field");
      const summary = Object.assign(el("summary", code(key), el("span.faint.small", ` ${hint}`)), { title: path });
      return Object.assign(el("details", summary, el("div", this.#branches(value, path, open))), { open: open.has(path) });
    });
  }
}

// A view with filters and a list on one side, and the record that the address names on the other. Its source has:
//
//   list(filter, overview, options)   resolves to { items, count, empty }; empty is what to say in place of no items
//   locate(item)                      the item's { id, run } in an address
//   row(item)                         what the item's row shows
//   record(place, overview, options)  resolves to { content, build }, which is drawn when content changes

import { amend, href, queryString } from "./address.js";
import { button, byId, draw, el, notice } from "./dom.js";
import { Rows } from "./rows.js";

const loading = () => el("p.loading", "Loading…");
const isCovered = (node) => getComputedStyle(node).visibility === "hidden";

export class Split {
  #source;
  #parts;
  #place;
  #filter = {};
  #items = [];
  #revealed = false;

  constructor(view, source) {
    const root = byId(view);
    const part = (selector) => root.querySelector(selector);
    this.#source = source;
    this.#parts = {
      root, form: part("form"), count: part(".count"), scroller: part(".scroller"), note: part(".note"),
      detail: part(".detail"), back: part(".back"), record: part(".record"),
    };
    const { form, scroller } = this.#parts;
    this.rows = new Rows(part(".rows"), scroller);
    form.addEventListener("submit", (event) => event.preventDefault());
    form.addEventListener("input", ({ target }) => amend({ [target.name]: new FormData(form).get(target.name) }));
  }

  show(place) {
    const { root, scroller, note, back } = this.#parts;
    const { run, ...filter } = place.query;
    const [before, rowBefore] = [this.#place, this.rows.current];
    if (!before || queryString(filter) !== queryString(this.#filter)) {
      scroller.ariaBusy = "true";
      scroller.scrollTop = 0;
      draw(note, "loading", loading);
    }
    this.#place = place;
    this.#filter = filter;
    this.#fillForm();
    this.#drawRows();
    back.href = href({ view: place.view, query: filter });
    root.classList.toggle("open", place.id !== "");
    if (before?.id !== place.id || before.query.run !== run) this.#leaveRecord(rowBefore);
  }

  #fillForm() {
    for (const input of this.#parts.form.elements) {
      const value = this.#filter[input.name] ?? "";
      if (["radio", "checkbox"].includes(input.type)) input.checked = input.value === value;
      else if (input.value !== value) input.value = value;
    }
  }

  #leaveRecord(itsRow) {
    const { form, detail, record } = this.#parts;
    record.ariaBusy = "true";
    draw(record, "loading", loading);
    detail.scrollTop = 0;
    this.#revealed = false;
    // On a narrow screen one side hides the other, and focus must cross over.
    if (isCovered(form)) detail.focus();
    else if (isCovered(detail)) itsRow?.focus();
  }

  load(place, overview, signal) {
    return Promise.all([this.#loadList(overview, signal), this.#loadRecord(place, overview, signal)]);
  }

  async #loadList(overview, signal) {
    const { scroller, count: counter, note } = this.#parts;
    const { items, count, empty } = await this.#source.list(this.#filter, overview, { signal });
    signal.throwIfAborted();
    this.#items = items;
    this.#drawRows();
    if (!this.#revealed) this.rows.current?.scrollIntoView({ block: "nearest" });
    this.#revealed = true;
    scroller.ariaBusy = null;
    draw(counter, [items.length > 0 && count], () => items.length > 0 && count);
    draw(note, [items.length === 0 && empty.textContent], () => items.length === 0 && empty);
  }

  async #loadRecord(place, overview, signal) {
    const { content, build } = await this.#source.record(place, overview, { signal });
    signal.throwIfAborted();
    this.#parts.record.ariaBusy = null;
    draw(this.#parts.record, [content], build);
  }

  // What was loaded for this very address stays. Anything else would pass for an answer, so the trouble takes its place.
  fail({ title, text }) {
    const { scroller, count, note, record } = this.#parts;
    if (scroller.ariaBusy || this.#items.length === 0) {
      this.#items = [];
      this.#drawRows();
      draw(count, "", () => "");
      draw(note, title, () => notice(title, el("p", text)));
    }
    if (record.ariaBusy || this.#place.id === "") draw(record, title, () => this.#place.id !== "" && notice(title, el("p", text)));
  }

  #drawRows() {
    const { view, id: chosen, query } = this.#place;
    this.rows.draw(this.#items.map((item) => {
      const { id, run } = this.#source.locate(item);
      return {
        key: `${run} ${id}`, href: href({ view, id, query: { ...this.#filter, run } }), current: id === chosen && run === query.run,
        content: item, build: () => this.#source.row(item),
      };
    }));
  }
}

export function noMatch(noun, ...hints) {
  const clear = () => amend({ search: "", outcome: "", kind: "", project: "" });
  return notice(`No ${noun} matches`, el("p.actions", button("Clear the filters", clear), hints));
}

// saying is a record that is only a notice.
export const saying = (title, ...lines) => ({
  content: [title, lines], build: () => notice(title, lines.map((line) => el("p", line))),
});

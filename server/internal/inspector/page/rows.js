// A list of links that changes under its reader without moving: a row that stays keeps its element, and so its focus.

import { draw, el } from "./dom.js";

export class Rows {
  #list;
  #scroller;
  #nodes = new Map();

  constructor(list, scroller) {
    this.#list = list;
    this.#scroller = scroller;
    list.addEventListener("focusin", () => this.#placeTabStop());
    list.addEventListener("keydown", (event) => {
      const row = event.target;
      const next = { ArrowDown: row.nextSibling, ArrowUp: row.previousSibling, Home: list.firstChild, End: list.lastChild }[event.key];
      if (next) {
        event.preventDefault();
        next.focus();
      }
    });
  }

  // draw takes rows of { key, href, current, content, build }. Those that stay must keep their order.
  draw(rows) {
    const nodes = new Map(rows.map(({ key }) => [key, this.#nodes.get(key) ?? el("a")]));
    const staying = new Set(nodes.values());
    const { scrollTop } = this.#scroller;
    const anchor = scrollTop > 0 && [...this.#list.children].find((node) => staying.has(node) && node.offsetTop >= scrollTop);
    const offset = anchor && anchor.offsetTop - scrollTop;

    for (const node of this.#nodes.values()) if (!staying.has(node)) node.remove();
    let next = this.#list.firstChild;
    for (const row of rows) {
      const node = nodes.get(row.key);
      if (node === next) next = node.nextSibling;
      else this.#list.insertBefore(node, next);
      node.href = row.href;
      node.ariaCurrent = row.current ? "true" : null;
      draw(node, row.content, row.build);
    }
    this.#nodes = nodes;
    this.#placeTabStop();
    if (anchor && anchor.offsetTop - offset !== this.#scroller.scrollTop) this.#scroller.scrollTop = anchor.offsetTop - offset;
  }

  // held is the index of the last row that the reader would miss if it went; -1 if none.
  get held() {
    const nodes = [...this.#list.children];
    return this.#scroller.scrollTop > 0 ? nodes.length - 1 : nodes.indexOf(document.activeElement);
  }

  get current() {
    return this.#list.querySelector("[aria-current]");
  }

  // The list is one stop for Tab, so the next is the detail. Arrows move within it.
  #placeTabStop() {
    const stop = this.#list.contains(document.activeElement) ? document.activeElement : (this.current ?? this.#list.firstChild);
    for (const node of this.#list.children) node.tabIndex = node === stop ? 0 : -1;
  }
}

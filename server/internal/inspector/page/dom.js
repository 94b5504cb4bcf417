// Elements. Most of what the page shows was written by a client, so a string only ever becomes a text node.

export const byId = (id) => document.getElementById(id);

const present = (children) => [children].flat(Infinity).filter(Boolean);

// el("p.faint", "text", node) makes an element. Children may be in lists; false, null and empty ones are left out.
export function el(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const node = document.createElement(tag);
  node.classList.add(...classes);
  node.append(...present(children));
  return node;
}

export const link = (href, ...children) => Object.assign(el("a", children), { href });

export const button = (label, onclick) => Object.assign(el("button", label), { type: "button", onclick });

export const badge = (tone, text = tone) => el(`span.badge.${tone}`, text);

export const notice = (title, ...children) => el("div.notice", el("h2", title), children);

export const counted = (n, noun) => `${n.toLocaleString("en")} ${noun}${n === 1 ? "" : "s"}`;

// code lets a path wrap after its slashes and a long name between its parts, before either must within a word.
export function code(text) {
  const longestWhole = 32;
  const parts = text.length > 2000 ? [text] : text.split(/(?<=[/,?&])/).flatMap((part) => (part.length > longestWhole ? part.split(/(?<=[:=_])|(?=[.[])/) : part));
  return el("code", parts.map((part, i) => [i > 0 && el("wbr"), part]));
}

// fold makes its content when it is first opened.
export function fold(summary, build) {
  const node = el("details.fold", el("summary", summary));
  node.addEventListener("toggle", () => node.append(...present(build())), { once: true });
  return node;
}

export function copyButton(label, text) {
  const node = button(label, async () => {
    try {
      await navigator.clipboard.writeText(text());
      node.textContent = "Copied";
    } catch {
      node.textContent = "The browser forbids copying here";
    }
  });
  node.onblur = () => (node.textContent = label);
  return node;
}

export const command = (text) => el("div.command", el("pre", code(text)), copyButton("Copy", () => text));

export function fill(node, ...children) {
  node.replaceChildren(...present(children));
}

const drawn = new WeakMap();

// draw fills a node unless it already shows this content, so that polling disturbs no focus, selection or fold.
export function draw(node, content, build) {
  const key = JSON.stringify(content);
  if (drawn.get(node) !== key) {
    drawn.set(node, key);
    fill(node, build());
  }
}

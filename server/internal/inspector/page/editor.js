// The box that a report is pasted into, with numbered lines that others can point at.

import { button, byId } from "./dom.js";

export const box = byId("report");
const numbers = byId("line-numbers");
const lineHeight = () => parseFloat(getComputedStyle(box).lineHeight);

// A log can have a million lines, so only those in sight get a number.
function number() {
  const height = lineHeight();
  const first = Math.floor(box.scrollTop / height);
  numbers.textContent = Array.from({ length: box.clientHeight / height + 2 }, (_, i) => first + i + 1).join("\n");
  numbers.style.translate = `0 ${first * height - box.scrollTop}px`;
}

box.addEventListener("scroll", number);
new ResizeObserver(number).observe(box);

function selectLine(line) {
  const lines = box.value.split("\n", line);
  const end = lines.join("\n").length;
  box.focus();
  box.setSelectionRange(end - lines.at(-1).length, end);
  box.scrollTo(0, (line - 0.5) * lineHeight() - box.clientHeight / 2);
}

// citing makes each "line 12" in a text a button that selects the line.
export function citing(text) {
  const cite = (words) => Object.assign(button(words, () => selectLine(Number(words.split(" ")[1]))), { className: "cite" });
  return text.split(/\b(line \d+)/).map((part, i) => (i % 2 === 0 ? part : cite(part)));
}

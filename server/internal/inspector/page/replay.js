// The Replay view: a pasted text is replayed on a fresh, private emulator.

import { ask, Refusal } from "./ask.js";
import { button, byId, command, copyButton, el, fill, notice } from "./dom.js";
import { box, citing } from "./editor.js";
import { verdictDetail } from "./verdict.js";

const example = `Every update of my cluster fails.

PATCH https://dataproc.googleapis.com/v1/projects/MY_PROJECT/regions/us-central1/clusters/etl?updateMask=config
{"config": {"workerConfig": {"numInstances": 4}}}
`;

const form = byId("replay-form");
const month = byId("as-of");
const result = byId("verdict");

function replayWith(input, value) {
  input.value = value;
  form.requestSubmit();
}

function summary({ asOf, date, suggestedAsOf, markdown }) {
  return el("div.actions.summary",
    el("span.faint.grow", `Google's behaviour of ${asOf ?? "today"}.`, suggestedAsOf && ` The text is dated ${date}.`),
    suggestedAsOf && button(`Replay as of ${suggestedAsOf}`, () => replayWith(month, suggestedAsOf)),
    copyButton("Copy as Markdown", () => markdown));
}

// The text goes into a file, never into the command: it is a stranger's.
function reproAdvice(text, asOf) {
  const save = () => {
    const href = URL.createObjectURL(new Blob([text]));
    Object.assign(el("a"), { href, download: "report.md" }).click();
    URL.revokeObjectURL(href);
  };
  return notice("This text has a configuration, and no request",
    el("p", "That takes the real provider, and the server runs no programs. Save the text, then run the command in its folder."),
    el("p.actions", button("Save as report.md", save)),
    command(`emulator repro report.md${asOf && ` --as-of ${asOf}`}`));
}

let running;

async function run() {
  running?.abort();
  const { signal } = (running = new AbortController());
  const [text, asOf] = [box.value, month.value];
  result.classList.remove("stale");
  fill(result, el("p.loading", "Replaying…"));
  try {
    const verdict = await ask("replay", { asOf, verdict: true }, { method: "POST", body: text, signal });
    fill(result, summary(verdict), verdictDetail(verdict));
  } catch (error) {
    if (signal.aborted) return;
    if (error.reason === "ONLY_CONFIGURATION") fill(result, reproAdvice(text, asOf));
    else fill(result, el("p.callout.failed", error instanceof Refusal ? citing(error.message) : "The emulator did not answer."));
  }
  result.scrollTop = 0;
  result.focus();
}

form.addEventListener("submit", (event) => {
  event.preventDefault();
  run();
});
form.addEventListener("input", () => result.classList.add("stale"));
box.addEventListener("keydown", ({ key, ctrlKey, metaKey }) => {
  if (key === "Enter" && (ctrlKey || metaKey)) form.requestSubmit();
});

fill(result, notice("Find the cause of a bug report",
  el("p", "Its requests go to a fresh, private emulator, and each refusal and change is put down to its rule. Nothing in this emulator changes."),
  el("p.actions", button("Try an example", () => replayWith(box, example)))));

// The view has no address and nothing to poll.
export const replay = {};

// Calls to the control routes.

import { queryString } from "./address.js";

// Refusal is an error that the emulator answered with. Any other means that it did not answer.
export class Refusal extends Error {
  constructor({ message, details = [] }) {
    super(message);
    this.reason = details[0]?.reason;
  }
}

export async function ask(route, parameters, options) {
  const response = await fetch(`${route}?${queryString(parameters)}`, options);
  const answer = await response.json();
  if (!response.ok) throw new Refusal(answer.error);
  return answer;
}

// remembering returns an ask that repeats its last answer while the question and a stamp stay the same.
export function remembering() {
  let last = {};
  return async (stamp, route, parameters, options) => {
    const key = JSON.stringify([stamp, route, parameters]);
    if (last.key !== key) last = { key, answer: await ask(route, parameters, options) };
    return last.answer;
  };
}

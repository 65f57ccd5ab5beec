// Everything that the wrapper throws.
import { listed } from "./names.js";

export class HoyleError extends Error {
  name = "HoyleError";
}

export class UsageError extends HoyleError {
  name = "UsageError";
}

export class SaveError extends HoyleError {
  name = "SaveError";
}

export class IllegalMove extends HoyleError {
  name = "IllegalMove";

  constructor(rule, { text, key, values }, where = "") {
    super(text);
    Object.assign(this, { rule, where, key, values });
  }

  toJSON() {
    const { rule, message, where, key, values } = this;
    return { rule, message, where, key, values };
  }
}

export class PlayFault extends HoyleError {
  name = "PlayFault";

  constructor(problem) {
    super(`${problem.file}:${problem.line}:${problem.column}: ${problem.message}`);
    this.problems = [{ ...problem }];
  }
}

/** A call's options, if it has no others than these. */
export function optionsOf(call, options, ...names) {
  const given = options ?? {};
  const isObject = typeof given === "object" && !Array.isArray(given);
  if (isObject && Object.keys(given).every((key) => names.includes(key))) return given;
  throw new UsageError(`${call} takes an object with ${names[1] ? "any of " : ""}${listed(names)}`);
}

/** A caller's text, made fit for a message: short, and with no control codes. */
export function shortened(text) {
  const letters = [...String(text)];
  const short = letters.length > 60 ? `${letters.slice(0, 57).join("")}...` : letters.join("");
  return printable(short);
}

export function printable(text) {
  return text.replace(/[\p{Cc}\p{Cf}\p{Cs}\p{Zl}\p{Zp}]/gu, "\ufffd");
}

export function quoted(text) {
  return `\`${shortened(text)}\``;
}

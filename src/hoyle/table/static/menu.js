// Decides which buttons a choice has, so that every move can be made by buttons alone. It uses no DOM.

import { grouped } from "./dom.js";

const MOST_BUTTONS = 10;
const MOST_REPEATED = 2; // Buttons for what can also be clicked. More would cover a phone's board.

const playing = (option) => ({ option });

/** Many moves of one action are narrowed by the first argument in which they differ. */
function narrowed(alike) {
  const at = alike[0].words.findIndex((key, n) => alike.some(({ words }) => words[n] !== key));
  const groups = [...grouped(alike, ({ words }) => words[at])];
  if (alike.length <= MOST_BUTTONS || groups.length === alike.length) return alike.map(playing);
  return groups.map(([key, [option, other]]) =>
    other ? { key, option, shown: at + 1 } : playing(option),
  );
}

/**
 * The buttons. One with only an `option` plays it. One with a `key` picks that, and is worded by the
 * first arguments of its option that are `shown`. A `barred` action has no move, and the buttons
 * that are `folded` under an action repeat what can be clicked on the page, whose keys are `found`.
 */
export function menuOf(choice, actions, found) {
  const { options, picks, all } = choice;
  const byAction = grouped(options, ({ move }) => move.action);
  const withArguments = [...byAction.values()].filter(([{ move }]) => move.args.length);

  function buttonsFor(action) {
    const alike = byAction.get(action)?.toSorted((a, b) => a.trail?.length - b.trail?.length || 0);
    if (!alike) return { barred: action };
    const clickable = alike.every(({ parts }) => parts.some(({ keys }) => keys.some((key) => found.has(key))));
    const few = options.length <= (clickable ? (picks.length ? MOST_REPEATED : 0) : MOST_BUTTONS);
    const settled = picks.length > 0 || all.length === 1 || !alike[0].move.args.length;
    if (few || (alike.length === 1 && settled)) return alike.map(playing);
    if (withArguments.length > 1) return { key: `action:${action}`, option: alike[0], shown: 0 };
    return clickable ? { action, folded: alike.map(playing) } : narrowed(alike);
  }

  return (picks.length ? [...byAction.keys()] : actions).flatMap(buttonsFor);
}

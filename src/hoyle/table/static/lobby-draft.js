// All that has been entered in the lobby. It outlasts a reload, and a change of language.

import { keep, kept } from "./storage.js";

const KEY = "hoyle.lobby.1";

/** `rules` has each game's choices. `seated` is who has the first seat, the second, and so on. */
export const draft = { game: null, rules: {}, seated: [], lot: false, free: false, ...kept(KEY) };

/** What has been chosen for the game in hand. */
export const chosen = () =>
  (draft.rules[draft.game] ??= { variants: [], text: "", settings: {}, count: 4 });

export const save = () => keep(KEY, draft);

/** Puts rows in place. If they are there already it does nothing, so typing is not disturbed. */
export function arrange(parent, rows) {
  const [present, focused] = [[...parent.children], document.activeElement];
  if (present.length === rows.length && rows.every((row, n) => row === present[n])) return;
  parent.replaceChildren(...rows);
  if (parent.contains(focused)) focused.focus();
}

// The viewer's part in the game: takes their clicks, and sends the moves that those make.

import { call } from "./api.js";
import { Choice, meanings } from "./choosing.js";
import { keepingFocus, labelOf, showChoice, showHint } from "./controls.js";
import { showHelp } from "./dialogs.js";
import { describe, notify } from "./notices.js";
import { kindOf } from "./options.js";
import { whyNot } from "./reasons.js";
import { say } from "./words.js";

const main = document.querySelector("main");
const textsOf = (moves) => JSON.stringify(moves.map(({ text }) => text));

export class Turn {
  #box;
  #board;
  #panels;
  #token;
  #state;
  #foreseen;
  #choice;
  /** The move that is on its way, and the first `version` that can have it. */
  #sent = null;
  /** The moves that are expected next, if a click is waiting to choose among them. */
  #expected = null;
  /** Clicks that wait for the previews, or for the question that they answer. */
  #backlog = [];
  #clicks = 0;

  constructor(box, board, panels, token) {
    [this.#box, this.#board, this.#panels, this.#token] = [box, board, panels, token];
  }

  /** Fetches where a state's moves would lead. If that fails, the game is played without. */
  async foresee(state, isLatest) {
    const wanted = isLatest && state.moves.length && (this.#board || this.#box.zones.size);
    const reply = wanted && (await call("table/previews", { token: this.#token }).catch(() => null));
    state.foreseen = reply?.version === state.version ? reply : {};
    if (state === this.#state) keepingFocus(() => this.#lay(this.#choice.picks));
  }

  show(state) {
    const [before, asked] = [this.#state, textsOf(state.moves)];
    const landed = state.version >= this.#sent?.version;
    const stands = before && !landed && state.moves.length && textsOf(before.moves) === asked;
    if (!stands && asked !== this.#expected) this.#backlog = [];
    if (!stands || state.whole) [this.#sent, this.#expected] = [null, null];
    if (!stands || state.whole || before.trouble) notify(null);
    if (!stands) describe(null);
    // Until the new previews come, the old ones keep a standing question's picks as they are.
    if (!stands) this.#foreseen = undefined;
    this.#state = state;
    this.#lay(stands ? this.#choice.picks : []);
  }

  /**
   * A click has the `key` of a thing or a button, or the text of a button's `move`. It may be in a
   * `pile`, on a card that is `idle`, made by `touch` where things are `crowded`, or for `reading`.
   */
  click(click) {
    if (!this.#state?.moves.length || (this.#sent && !this.#expected)) return;
    // A move's button means the same with or without previews, so it need not wait for them.
    if (click.move && !this.#sent) this.#take(click);
    else this.#backlog.push(click);
    this.#catchUp();
  }

  /** Whether a click on a thing is meant as part of a move. */
  takes(key) {
    return this.#choice?.lit.has(key) || this.#choice?.picks.length > 0;
  }

  clear() {
    if (!this.#choice) return;
    this.#choice.resume([]);
    notify(null);
    describe(null);
    keepingFocus(() => this.#draw());
  }

  takeBack() {
    this.#send("take-back");
  }

  help() {
    showHelp(this.#box, this.#state.view);
  }

  async hint() {
    notify(say("thinking"), "advice");
    const asked = this.#state.moves;
    const { move, message } = await call("table/hint", { token: this.#token }).catch((e) => e);
    if (textsOf(asked) !== textsOf(this.#state.moves) || this.#sent) return;
    if (!move) return notify(message);
    this.clear();
    notify(say("hinted", { move: labelOf(this.#box, move) }), "advice");
    showHint(this.#choice, move);
  }

  #lay(picks) {
    const { view, moves, foreseen = this.#foreseen } = this.#state;
    this.#foreseen = foreseen;
    this.#choice = new Choice(this.#box, view, moves, foreseen);
    this.#choice.resume(picks);
    this.#panels.show(view, this.#choice, () => this.#lay(this.#choice.picks));
    this.#draw();
    this.#catchUp();
  }

  #draw() {
    showChoice(this.#box, this.#board, this.#choice, this.#state.view, () => this.clear());
  }

  #catchUp() {
    while (this.#backlog.length && this.#state.foreseen && !this.#sent) {
      this.#take(this.#backlog.shift());
    }
    main.toggleAttribute("data-working", Boolean(this.#sent) || !this.#state.foreseen);
  }

  #take(click) {
    const [choice, { view, foreseen = {} }] = [this.#choice, this.#state];
    this.#clicks += 1;
    notify(null);
    const option = choice.options.find(({ move }) => move.text === click.move);
    // A mouse traces a button's route by pointing at it. A finger does so by a first tap.
    if (option && !(click.touch && option.trail && choice.options.length > 1)) {
      return this.#play(option.move);
    }
    if (click.move && !option) return;
    if (click.idle) return notify(say("not_on_offer"));
    const keys = option ? [`move:${click.move}`] : meanings(choice, view, click.key, click);
    // Without previews, nobody knows whether a click on a piece might mean a move onto it.
    const blind = keys.length > 1 && !Object.keys(foreseen.events ?? {}).length;
    const onward = choice.sole?.follows;
    const taken = choice.click(keys, click.crowded || click.reading || blind);
    if (!taken) return this.#explain(keys);
    if (taken.again && click.reading) return;
    if (taken.move) return this.#play(taken.move, taken.again && onward, click);
    const { move } = choice.sole ?? {};
    // An action is described where the player could have taken it for another.
    const isRivalled = choice.all.some((other) => other.move.action !== move?.action);
    if (kindOf(keys[0]) !== "card") describe(isRivalled && move?.description);
    keepingFocus(() => this.#draw());
  }

  /** Plays a move. If a click belongs to the choice that follows it, that click is kept. */
  #play(move, follows, click) {
    this.#backlog = follows ? [click, ...this.#backlog] : [];
    this.#expected = follows ? textsOf(follows) : null;
    this.#send("moves", { move: move.text });
  }

  async #send(path, given) {
    if (this.#sent) return;
    const body = { version: this.#state.version, ...given };
    const sent = (this.#sent = { version: Infinity });
    this.#catchUp();
    const reply = await call(`table/${path}`, { token: this.#token, body }).catch((e) => e);
    if (sent !== this.#sent) return;
    if (reply.error) {
      [this.#sent, this.#expected, this.#backlog] = [null, null, []];
      this.#catchUp();
      this.clear();
      return notify(reply.message);
    }
    sent.version = reply.version;
    if (this.#state.version >= sent.version) keepingFocus(() => this.show(this.#state));
  }

  async #explain(keys) {
    if (["zone", "seat"].includes(kindOf(keys[0])) && !this.#choice.picks.length) return;
    const [clicks, choice, { view }] = [this.#clicks, this.#choice, this.#state];
    const reason = await whyNot(this.#token, this.#box, choice, view.prompt.actions, keys[0]);
    if (clicks === this.#clicks && view === this.#state.view) notify(reason);
  }
}

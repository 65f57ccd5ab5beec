// Seeds, and random numbers for the search's guesses, by SplitMix32. A game's own are in its module.
import { UsageError } from "./errors.js";

/** A seed's 64 bits, or else the system's randomness. */
export function bits(seed) {
  if (seed == null) return crypto.getRandomValues(new BigUint64Array(1))[0];
  if (typeof seed === "bigint" || Number.isSafeInteger(seed)) return BigInt(seed);
  throw new UsageError("a seed is a whole number, and from 2 ** 53 up a BigInt");
}

export class Random {
  #state;

  constructor(bits) {
    this.#state = Number(BigInt.asIntN(32, bits));
  }

  /** A number from 0 to `bound - 1`. */
  below(bound) {
    let bits = (this.#state = (this.#state + 0x9e3779b9) | 0);
    bits = Math.imul(bits ^ (bits >>> 16), 0x21f0aaad);
    bits = Math.imul(bits ^ (bits >>> 15), 0x735a2d97);
    return Math.floor((((bits ^ (bits >>> 15)) >>> 0) / 2 ** 32) * bound);
  }

  /** 64 bits, as a BigInt. */
  bits() {
    return (BigInt(this.below(2 ** 32)) << 32n) | BigInt(this.below(2 ** 32));
  }

  choice(items) {
    return items[this.below(items.length)];
  }

  shuffled(items) {
    const result = [...items];
    for (let n = result.length - 1; n > 0; n--) {
      const other = this.below(n + 1);
      [result[n], result[other]] = [result[other], result[n]];
    }
    return result;
  }
}

// Draws a node's features without replacement, in time that does not depend on how many there are.
import { Span } from '../memory';
import { Random } from '../random';
import { Job } from './job';

/** Every feature, in order between nodes. */
let cards = changetype<Span<i32>>(0);
let picks = changetype<Span<i32>>(0);

export class Deck {
  static prepare(): void {
    cards = Span.of<i32>(Job.features);
    picks = Span.of<i32>(Job.features);
    for (let feature = 0; feature < Job.features; feature++) cards[feature] = feature;
  }

  /** The next feature, after `drawn` others. */
  @inline
  static draw(seed: u64, drawn: i32): i32 {
    const pick = drawn + Random.below(seed, drawn, Job.features - drawn);
    const deck = cards;
    const feature = deck[pick];
    deck[pick] = deck[drawn];
    picks[drawn] = pick;
    return feature;
  }

  /** Puts back the features of a node, which drew at least one. */
  @inline
  static restore(drawn: i32): void {
    const deck = cards;
    const picked = picks;
    do {
      const pick = picked[--drawn];
      deck[pick] = pick;
    } while (drawn > 0);
  }
}

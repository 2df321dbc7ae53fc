// What the searches of four features at a time share. Each feature of a batch has one lane of a vector.
import { Span } from '../memory';
import { Column } from './column';

/** By lane. */
export const columns = changetype<Span<Column>>(memory.data(16, 16));

/**
 * The best cut in any of the node's batches so far. Its gain is what moments.ts or counts.ts would give, to the last
 * bit, so a tree does not depend on which way found a split.
 */
export class Lead {
  static gain: f64 = 0;
  static lane: i32 = 0;
  /** How many of the lane's cuts come before it. */
  static cut: i32 = 0;
  static leftWeight: f64 = 0;

  @inline
  static set(gain: f64, lane: i32, cut: i32, leftWeight: f64): void {
    Lead.gain = gain;
    Lead.lane = lane;
    Lead.cut = cut;
    Lead.leftWeight = leftWeight;
  }
}

// The node being split: its rows, and an item for each.
import { Span } from '../memory';

/** A node of up to this many rows has its items at `SMALL_ITEMS`, where a load needs no register for their base. */
export const MOST_SMALL = 256;
export const SMALL_ITEMS = memory.data((MOST_SMALL + 4) * 16, 64);

export class Node {
  static rows: Span<i32> = changetype<Span<i32>>(0);
  static size: i32 = 0;
  /** Padded with zeros. */
  static items: Span<v128> = changetype<Span<v128>>(0);
  static usesMoments: bool = false;
  /** The sum of the items' weights and, for moments, of their targets. */
  static weight: i64 = 0;
  static targetSum: i64 = 0;
  /** How many units make a weight of 1. */
  static unit: f64 = 0;
  /** Turns the variance of t into impurity. */
  static impurityScale: f64 = 0;
  /** Just under what a perfect split would gain. */
  static perfectGain: f64 = 0;

  /** With more than two classes or entropy: those present, and the weight of each. */
  static classCount: i32 = 0;
  static classes: Span<i32> = changetype<Span<i32>>(0);
  static classWeights: Span<i64> = changetype<Span<i64>>(0);
}

import { Span } from '../memory';

/** The gain, and the decrease, where no split was found. */
export const NO_GAIN: f64 = -1;
/** Gains closer than this share are ties, which go to the feature that was drawn first and to the lower cut. */
export const TIE: f64 = 1e-10;

/** How a node is divided. */
@unmanaged
export class Split {
  /** The fall in weighted impurity. */
  decrease: f64;
  /** The threshold, if `below` is negative. Otherwise it lies halfway between two ranks. */
  threshold: f64;
  below: i32;
  above: i32;
  feature: i32;
  missingRight: bool;
  /** The left child's rows, and after them the right child's. */
  rows: Span<i32>;
  leftSize: i32;
}

/** Whether a gain wins over another. The one that was tried earlier wins a tie, even at 0. */
export function beats(gain: f64, other: f64, isEarlier: bool): bool {
  return isEarlier ? gain >= other * (1 - TIE) : gain > other * (1 + TIE);
}

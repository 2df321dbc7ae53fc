import { Span } from '../memory';
import { Vectors } from '../vectors';

/** Reductions across the lanes of a vector. */
export class Lanes {
  @inline
  static least(lanes: v128): i32 {
    const pairs = i32x4.min_s(lanes, v128.shuffle<i32>(lanes, lanes, 2, 3, 0, 1));
    return i32x4.extract_lane(i32x4.min_s(pairs, v128.shuffle<i32>(pairs, pairs, 1, 0, 3, 2)), 0);
  }

  @inline
  static most(lanes: v128): i32 {
    const pairs = i32x4.max_s(lanes, v128.shuffle<i32>(lanes, lanes, 2, 3, 0, 1));
    return i32x4.extract_lane(i32x4.max_s(pairs, v128.shuffle<i32>(pairs, pairs, 1, 0, 3, 2)), 0);
  }

  @inline
  static sum(lanes: v128): i32 {
    const pairs = i32x4.add(lanes, v128.shuffle<i32>(lanes, lanes, 2, 3, 0, 1));
    return i32x4.extract_lane(pairs, 0) + i32x4.extract_lane(pairs, 1);
  }

  /** The last one to four of `count` values, where the others come in fours, and then copies of `padding`. */
  @inline
  static lastFour(values: Span<i32>, count: i32, padding: i32): v128 {
    const isPadding = i32x4.gt_s(Vectors.lanes, i32x4.splat((count - 1) & 3));
    return v128.bitselect(i32x4.splat(padding), values.vector((count - 1) & ~3), isPadding);
  }

  /** The larger of two doubles. */
  @inline
  static larger(lanes: v128): f64 {
    return f64x2.extract_lane(f64x2.pmax(lanes, v128.shuffle<f64>(lanes, lanes, 1, 0)), 0);
  }

  /** A bit for each of the next four doubles that is at least `floor`. */
  @inline
  static atLeast(doubles: Span<f64>, floor: v128): i32 {
    return i32x4.bitmask(
      v128.shuffle<i32>(f64x2.ge(doubles.vector(0), floor), f64x2.ge(doubles.vector(2), floor), 0, 2, 4, 6),
    );
  }
}

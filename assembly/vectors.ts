// Vector constants. V8 rebuilds a literal with up to five instructions at each use; a load takes one.
import { Span } from './memory';

/** Added to a double in [0, 2^52), this rounds it and leaves it as an integer in the low bits. */
export const TWO_52: f64 = 4503599627370496.0;

/** The nearest whole number to a value in [0, 2^52), without the checks of a cast. */
export function wholeOf(value: f64): i64 {
  return reinterpret<i64>(value + TWO_52) - reinterpret<i64>(TWO_52);
}

const TWO_52S = memory.data<f64>([TWO_52, TWO_52], 16);
const ONES = memory.data<f64>([1, 1], 16);
const LANES = memory.data<i32>([0, 1, 2, 3], 16);
const BYTE_BITS = memory.data<u8>([1, 2, 4, 8, 16, 32, 64, 128, 0, 0, 0, 0, 0, 0, 0, 0], 16);

export class Vectors {
  @inline
  static get two52(): v128 {
    return v128.load(TWO_52S);
  }

  @inline
  static get ones(): v128 {
    return v128.load(ONES);
  }

  @inline
  static get twoOnes(): Span<f64> {
    return changetype<Span<f64>>(ONES);
  }

  /** The 32-bit lanes' own numbers. */
  @inline
  static get lanes(): v128 {
    return v128.load(LANES);
  }

  /** The bits of a byte, from the lowest, in the first eight bytes. */
  @inline
  static get byteBits(): v128 {
    return v128.load(BYTE_BITS);
  }
}

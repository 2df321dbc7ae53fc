// A small node's rows as words, each a key above the row's place in the node. A batch has one vector for each row.
import { Span } from '../memory';
import { MOST_SMALL } from './node';

/** A word's lowest byte is the place. */
export const PLACE_BITS = 8;
/** With room for the padding of the sort. */
export const WORDS_BYTES: usize = (MOST_SMALL + 4) * 16;

/** Each lane is sorted by itself. A cut comes after each word but the last. */
export const words = changetype<Span<v128>>(memory.data(<i32>WORDS_BYTES, 64));

export class Word {
  /** Where the item of a lane's row lies, from `SMALL_ITEMS`. */
  @inline
  static itemOffset(word: Span<v128>, lane: i32): usize {
    return (<usize>word.as<u8>()[4 * lane]) << 4;
  }

  /** All ones, which is a NaN, in the lanes whose next key is the same. */
  @inline
  static ties(word: Span<v128>): v128 {
    return i32x4.eq(i32x4.shr_u(word[0], PLACE_BITS), i32x4.shr_u(word[1], PLACE_BITS));
  }
}

// Divides a list in two, four entries at a time and without branches. Left entries are written up from the start of
// the target and right entries down from its end, so each side stays in ascending or descending order.
import { Span } from './memory';

/** For each set of lanes that go right, a swizzle that moves them, reversed, behind the others. */
const swizzles = changetype<Span<v128>>(memory.data(16 * 16, 16));

for (let rightLanes = 0; rightLanes < 16; rightLanes++) {
  const swizzle = swizzles.from(rightLanes).as<i32>();
  for (let lane = 0, left = 0, right = 3; lane < 4; lane++) {
    swizzle[(rightLanes >> lane) & 1 ? right-- : left++] = 0x03020100 + 0x04040404 * lane;
  }
}

export class Sides {
  /**
   * Writes four entries between `left` and `right`. Returns how many went right. Both ends get a whole vector, so
   * the room between them must be a multiple of four: then the two stores coincide or do not touch.
   */
  @inline
  static write(four: v128, rightLanes: i32, left: Span<i32>, right: Span<i32>): i32 {
    const sorted = i8x16.swizzle(four, swizzles[rightLanes]);
    left.setVector(0, sorted);
    right.setVector(-4, sorted);
    return popcnt(rightLanes);
  }

  /** Appends those of four entries whose lanes are not dropped, but writes four. Returns the new end. */
  @inline
  static keep(four: v128, droppedLanes: i32, end: Span<i32>): Span<i32> {
    end.setVector(0, i8x16.swizzle(four, swizzles[droppedLanes]));
    return end.from(4 - popcnt(droppedLanes));
  }

  /** As `write`, for only the first `count` of the four. There must be room for four more. */
  @inline
  static writeSome(four: v128, rightLanes: i32, count: i32, left: Span<i32>, right: Span<i32>): i32 {
    const used = (1 << count) - 1;
    left.setVector(0, i8x16.swizzle(four, swizzles[(rightLanes | ~used) & 15]));
    right.setVector(-4, i8x16.swizzle(four, swizzles[rightLanes & used]));
    return popcnt(rightLanes & used);
  }
}

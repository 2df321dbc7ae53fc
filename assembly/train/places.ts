// The sort of sort-and-scan. A key's place is the number of smaller keys, so equal keys share one.
import { Span } from '../memory';
import { bitLength, Entry, sortByKey } from '../sort';

/** Up to this many keys are placed by comparing all pairs, which takes no branch on the keys. */
export const ALL_PAIRS = 64;

let entries = changetype<Span<u64>>(0);
let spare = changetype<Span<u64>>(0);

export function preparePlaces(capacity: i32): void {
  entries = Span.of<u64>(capacity);
  spare = Span.of<u64>(capacity);
}

class Smaller {
  /** Counts, for each of four keys, those of the next four `others` that are smaller. */
  @inline
  static count(counts: v128, keys: v128, others: Span<i32>): v128 {
    const first = i32x4.add(
      i32x4.gt_s(keys, v128.load32_splat(others.address(0))),
      i32x4.gt_s(keys, v128.load32_splat(others.address(1))),
    );
    const second = i32x4.add(
      i32x4.gt_s(keys, v128.load32_splat(others.address(2))),
      i32x4.gt_s(keys, v128.load32_splat(others.address(3))),
    );
    return i32x4.sub(counts, i32x4.add(first, second));
  }
}

/** Places `count` keys, a multiple of four and at most ALL_PAIRS. */
export function placeFew(keys: Span<i32>, count: i32, places: Span<i32>): void {
  const end = keys.address(count);
  let i = 0;
  do {
    const low = keys.vector(i);
    const high = keys.vector(i + 4);
    let lowPlaces = i32x4.splat(0);
    let highPlaces = lowPlaces;
    let others = keys;
    do {
      lowPlaces = Smaller.count(lowPlaces, low, others);
      highPlaces = Smaller.count(highPlaces, high, others);
      others = others.from(4);
    } while (others.address() < end);
    places.setVector(i, lowPlaces);
    places.setVector(i + 4, highPlaces);
    i += 8;
  } while (i < count);
}

/** Places any number of keys, which lie in [least, most]. */
export function placeMany(keys: Span<i32>, count: i32, least: i32, most: i32, places: Span<i32>): void {
  const sorted = entries;
  for (let i = 0; i < count; i++) sorted[i] = Entry.of(keys[i] - least, i);
  sortByKey(sorted, spare, count, bitLength(most - least));
  for (let i = 0, place = 0, previous = 0; i < count; i++) {
    const key = Entry.key(sorted[i]);
    place = select<i32>(place, i, key == previous);
    previous = key;
    places[Entry.index(sorted[i])] = place;
  }
}

/** The indices of the keys in the order of their places. Valid until the next call here. */
export function orderOf(places: Span<i32>, count: i32): Span<i32> {
  const order = entries.as<i32>();
  const taken = spare.as<i32>();
  taken.clear(count);
  for (let i = 0; i < count; i++) {
    const place = places[i];
    order[place + taken[place]] = i;
    taken[place] = taken[place] + 1;
  }
  return order;
}

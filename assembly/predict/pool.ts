// Walks that are on their own: each is a row somewhere in a tree. A step is a chain of dependent loads, so many walks
// advance in turn and without branches; one that has reached its leaf stays there. Between sweeps of the pool,
// finished walks leave it and escapes are resolved.
import { distanceMask, ESCAPE_DISTANCE, ESCAPE_FEATURE, levelFlag } from '../layout';
import { Records, Span } from '../memory';
import { Block } from './block';
import { escapesRight, Irregular, Node, Regular, Step } from './step';

/** A full pool is swept until it is half empty. */
export const POOL_SIZE = 192;
const LANES = 8;
const STEPS_PER_SWEEP = 4;
/** The last walks are often a single row's, which start at the roots and so have further to go. */
const STEPS_PER_LAST_SWEEP = 6;

@unmanaged
export class Walk {
  node: Node;
  keys: Span<u32>;
  /** Where its leaf goes. */
  result: Span<u32>;
  tree: i32;
}

export const pool = changetype<Records<Walk>>(memory.data((POOL_SIZE + LANES) * 16, 16));
/** A leaf and a row of one zero key, for lanes with nothing to do. */
const idle = memory.data(8, 8);

export class Pool {
  /** Writes a walk, given as its four fields, to the free place `next`. Returns the next free one. */
  @inline
  static add(block: Block, next: Walk, walk: v128): Walk {
    v128.store(changetype<usize>(next), walk);
    next = changetype<Records<Walk>>(next)[1];
    return next == pool[POOL_SIZE] ? pool[drain(block, POOL_SIZE, POOL_SIZE / 2)] : next;
  }

  /** How many walks come before a place. */
  @inline
  static count(next: Walk): i32 {
    return <i32>((changetype<usize>(next) - changetype<usize>(pool)) >> 4);
  }
}

/** Advances the first `live` walks until at most `limit` are unfinished. Returns their number. */
export function drain(block: Block, live: i32, limit: i32): i32 {
  const steps = limit > 0 ? STEPS_PER_SWEEP : STEPS_PER_LAST_SWEEP;
  while (live > limit) {
    for (let i = 0; i < LANES - 1; i++) {
      pool[live + i].node = changetype<Node>(idle);
      pool[live + i].keys = changetype<Span<u32>>(idle);
    }
    if (block.irregular) sweep<Irregular>(live, steps, block.forest.slotShift);
    else sweep<Regular>(live, steps, block.forest.slotShift);
    live = retire(block, live);
  }
  return live;
}

class Lane {
  /** The node is stored at once: with nodes in variables, V8 starts all loads first and spills far more. */
  @inline
  static advance<Kind>(walk: Walk, slotShift: i32, distanceBytes: u32): void {
    walk.node = Step.take<Kind>(walk.node, walk.keys, slotShift, distanceBytes);
  }
}

function sweep<Kind>(live: i32, steps: i32, slotShift: i32): void {
  const distanceBytes = distanceMask(slotShift) << 3;
  const end = changetype<usize>(pool[live]);
  let lanes = pool;
  do {
    Lane.advance<Kind>(lanes[0], slotShift, distanceBytes);
    Lane.advance<Kind>(lanes[1], slotShift, distanceBytes);
    Lane.advance<Kind>(lanes[2], slotShift, distanceBytes);
    Lane.advance<Kind>(lanes[3], slotShift, distanceBytes);
    Lane.advance<Kind>(lanes[4], slotShift, distanceBytes);
    Lane.advance<Kind>(lanes[5], slotShift, distanceBytes);
    Lane.advance<Kind>(lanes[6], slotShift, distanceBytes);
    Lane.advance<Kind>(lanes[7], slotShift, distanceBytes);
    lanes = changetype<Records<Walk>>(lanes[LANES]);
    if (changetype<usize>(lanes) >= end) {
      lanes = pool;
      steps--;
    }
  } while (steps > 0);
}

/** Records where each walk stands and keeps those that are not at a leaf. Returns their number. */
function retire(block: Block, live: i32): i32 {
  const escape = <u32>levelFlag(block.forest.slotShift);
  const end = changetype<Span<v128>>(pool).address(live);
  let kept = changetype<Span<v128>>(pool);
  let next = kept;
  const asTests = block.asTests;
  let anyEscape: u32 = 0;
  do {
    const walk = changetype<Walk>(next);
    const node = walk.node;
    const link = node.link;
    walk.result[0] = node.result(asTests);
    kept[0] = next[0];
    anyEscape |= u32(link == escape);
    kept = kept.from(i32(link != 0));
    next = next.from(1);
  } while (next.address() < end);
  live = Pool.count(changetype<Walk>(kept));
  if (anyEscape)
    for (let i = 0; i < live; i++) if (pool[i].node.link == escape) pool[i].node = takeEscape(block, pool[i]);
  return live;
}

function takeEscape(block: Block, walk: Walk): Node {
  const record = block.forest.trees[walk.tree].escapes.from(walk.node.test);
  const row = <i32>((walk.keys.address() - block.keys.address()) >> 2) / (block.forest.features + 1);
  return walk.node.plus(record[ESCAPE_DISTANCE] + i32(escapesRight(record, block.cell(row, record[ESCAPE_FEATURE]))));
}

// A node on its way into the tree, and how it is divided.
import { Span } from '../memory';
import { GOLDEN, scramble } from '../random';
import { findSplit } from './find';
import { Sample } from './items';
import { Job } from './job';
import { openNode } from './open';
import { Pair } from './pair';
import { Known } from './singly';
import { Split, TIE } from './split';

@unmanaged
export class Branch {
  /** `divide` scrambles this into its seed, in place. Most leaves are spared that. */
  origin: u64;
  /** See `Known`. */
  constants: u64;
  /** A slice of one of two lists of rows. Its children are written to the same slice of the other. */
  rows: Span<i32>;
  size: i32;
  depth: i32;
  /** Whether it was just opened, as the current node, and found to have one target. */
  isPure: bool;

  @inline
  set(origin: u64, constants: u64, rows: Span<i32>, size: i32, depth: i32): void {
    this.origin = origin;
    this.constants = constants;
    this.rows = rows;
    this.size = size;
    this.depth = depth;
    this.isPure = false;
  }

  /** Whether the limits allow a split. */
  @inline
  get maySplit(): bool {
    return this.size >= Job.minSplit && this.depth < Job.maxDepth;
  }
}

let firstRows = changetype<Span<i32>>(0);
let secondRows = changetype<Span<i32>>(0);

export function prepareBranches(size: i32): void {
  firstRows = Span.of<i32>(size + 1);
  secondRows = Span.of<i32>(size + 1);
}

/** The list that a root's rows go into. */
export function rootRows(): Span<i32> {
  return firstRows;
}

/** The branch's slice of the other list. */
export function childRows(branch: Branch): Span<i32> {
  const gap = secondRows.address() - firstRows.address();
  return changetype<Span<i32>>(branch.rows.address() + select<usize>(0 - gap, gap, branch.depth & 1));
}

/** Finds the split of a branch that may have one, and divides its rows. Returns false if it is to be a leaf. */
export function divide(branch: Branch, split: Split): bool {
  const seed = scramble(branch.origin);
  const size = branch.size;
  branch.origin = seed;
  split.rows = childRows(branch);
  if (size != 2 || Job.entropy || !Pair.divide(branch.rows, seed, split)) {
    if (!openNode(branch.rows, size)) {
      branch.isPure = true;
      return false;
    }
    Known.constants = branch.constants;
    findSplit(seed, split);
    branch.constants = Known.constants;
  }
  return split.decrease >= Job.minDecrease * Sample.weight * (1 - TIE);
}

/** Makes the children of a divided branch. `right` may be the branch itself. */
export function makeChildren(branch: Branch, split: Split, left: Branch, right: Branch): void {
  const seed = branch.origin;
  const constants = branch.constants;
  const depth = branch.depth + 1;
  const size = branch.size;
  const rows = split.rows;
  const leftSize = split.leftSize;
  left.set(seed - GOLDEN, constants, rows, leftSize, depth);
  right.set(seed - 2 * GOLDEN, constants, rows.from(leftSize), size - leftSize, depth);
}

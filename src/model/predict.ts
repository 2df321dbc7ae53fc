/** What a forest says of a table or a row, as numbers. */
import { ForestError } from '../errors.js';
import { type BlockReader, readRow } from '../table/read.js';
import { firstAtLeast } from '../table/scan.js';
import type { Table } from '../table/types.js';
import { view } from '../wasm/engine.js';
import type { Address } from '../wasm/kernels.js';
import { type Block, cellsOf, createBlock, forEachBlock } from './blocks.js';
import { decide, type Forest } from './forest.js';
import { type Resident, residentOf } from './resident.js';

/** The most numbers that one call returns. */
const MOST_RESULTS = 2 ** 29;

/** Refuses a result of `each` numbers for each row that would not fit in memory. */
export function checkResultSize(rows: number, each: number): void {
  if (rows * each > MOST_RESULTS) {
    throw new ForestError(
      'TOO_LARGE',
      `${each} results for each of ${rows} rows are over the limit of ${MOST_RESULTS} in all. Pass fewer rows at a time.`,
    );
  }
}

/** Row-major: each row's value, or its probability of each class. */
export function predictMeans(forest: Forest, table: Table | BlockReader): Float64Array {
  const resident = residentOf(forest);
  const { engine, outputs } = resident;
  checkResultSize(table.rows, outputs);
  const result = new Float64Array(table.rows * outputs);
  forEachBlock(resident, table, (block, start, end) => {
    const means = engine.allocate((end - start) * outputs * 8);
    engine.predictRows(block, end - start, forest.hardVotes, means, 0);
    result.set(view(engine, Float64Array, means, (end - start) * outputs), start * outputs);
  });
  return result;
}

/** Each row's class, as an index. */
export function predictCodes(forest: Forest, table: Table | BlockReader): Int32Array {
  const result = new Int32Array(table.rows);
  if (forest.threshold) {
    const probabilities = predictMeans(forest, table);
    return result.map((_, row) => decide(forest, probabilities, 2 * row));
  }
  const resident = residentOf(forest);
  const { engine, outputs } = resident;
  forEachBlock(resident, table, (block, start, end) => {
    const codes = engine.allocate((end - start) * 4);
    engine.predictRows(block, end - start, forest.hardVotes, engine.allocate((end - start) * outputs * 8), codes);
    result.set(view(engine, Int32Array, codes, end - start), start);
  });
  return result;
}

/**
 * For each tree, the leaf of each row: its node's index, or `asTests` its test. With `rowsByTree`, of just those rows,
 * which must ascend.
 */
export function findLeaves(
  resident: Resident,
  table: Table | BlockReader,
  rowsByTree?: readonly Uint32Array[],
  asTests = false,
): Uint32Array[] {
  const { engine, treeCount } = resident;
  const all = new Uint32Array(rowsByTree ? 0 : table.rows).map((_, row) => row);
  const lists = rowsByTree ?? new Array<Uint32Array>(treeCount).fill(all);
  const leaves = lists.map(({ length }) => new Uint32Array(length));
  forEachBlock(resident, table, (block, start, end) => {
    const [listAt, foundAt] = [engine.allocate((end - start) * 4), engine.allocate((end - start) * 4)];
    const list = view(engine, Uint32Array, listAt, end - start);
    const found = view(engine, Uint32Array, foundAt, end - start);
    lists.forEach((rows, tree) => {
      const first = firstAtLeast(rows, start, 0, rows.length);
      const inBlock = rows.subarray(first, firstAtLeast(rows, end, first, rows.length));
      list.set(inBlock);
      engine.findLeaves(block, tree, listAt, inBlock.length, start, foundAt, asTests);
      leaves[tree].set(found.subarray(0, inBlock.length), first);
    });
  });
  return leaves;
}

/** The memory that a forest keeps for single rows, so that a call allocates nothing. */
interface Seat {
  readonly resident: Resident;
  readonly block: Block;
  /** Where its means go, and after them its class. */
  readonly meansAt: Address;
  readonly row: Float64Array;
  cells: Float32Array | Float64Array;
  means: Float64Array;
  code: Int32Array;
}

const seats = new WeakMap<Forest['trees'], Seat>();

function seatOf(forest: Forest): Seat {
  let seat = seats.get(forest.trees);
  if (!seat) {
    const resident = residentOf(forest);
    const block = createBlock(resident, 1, false);
    const meansAt = resident.engine.allocate(resident.outputs * 8 + 4);
    const none = new Float64Array(0);
    seat = {
      resident,
      block,
      meansAt,
      row: new Float64Array(resident.features),
      cells: none,
      means: none,
      code: new Int32Array(0),
    };
    seats.set(forest.trees, seat);
  }
  return seat;
}

/** Views are emptied when memory grows. */
function refresh(seat: Seat): void {
  if (seat.means.length > 0) return;
  seat.cells = cellsOf(seat.resident, seat.block, 1);
  seat.means = view(seat.resident.engine, Float64Array, seat.meansAt, seat.resident.outputs);
  seat.code = view(seat.resident.engine, Int32Array, seat.meansAt + seat.means.byteLength, 1);
}

function walkRow(forest: Forest, row: unknown, forClass: boolean): Seat {
  const seat = seatOf(forest);
  const { engine, outputs } = seat.resident;
  readRow(row, forest.schema, seat.row);
  refresh(seat);
  seat.cells.set(seat.row);
  engine.encodeRows(seat.block.address, 1);
  engine.predictRows(seat.block.address, 1, forest.hardVotes, seat.meansAt, forClass ? seat.meansAt + 8 * outputs : 0);
  refresh(seat);
  return seat;
}

/** One row's value or probabilities, in a view that the next call overwrites. */
export function predictRow(forest: Forest, row: unknown): Float64Array {
  return walkRow(forest, row, false).means;
}

/** One row's class, as an index. */
export function predictRowCode(forest: Forest, row: unknown): number {
  return forest.threshold ? decide(forest, predictRow(forest, row), 0) : walkRow(forest, row, true).code[0];
}

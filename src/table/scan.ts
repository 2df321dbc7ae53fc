/** Looks through a numeric table for what training must know of: missing cells, and zeros in an unusual form. */
import type { Matrix, SparseMatrix, Table } from './types.js';

export interface Findings {
  /** 1 for each column that has a NaN. */
  readonly hasMissing: Uint8Array;
  /** Whether the table has a -0 or, if it is sparse, stores a zero. */
  oddZeros: boolean;
}

/**
 * Whether any float in `[start, end)` may be NaN or -0, judged without branches from the word that holds its sign.
 * Adding `unit` to a full exponent carries into the sign bit; only in -0 is the sign the lowest bit set.
 */
function maybeOdd(words: Int32Array, start: number, end: number, step: number, unit: number): boolean {
  let flags = 0;
  for (let at = start + step - 1; at < end; at += step) {
    const word = words[at];
    flags |= ((word & 0x7fffffff) + unit) | (word & -word);
  }
  return flags < 0;
}

function scanDense({ rows, cols, data }: Matrix, findings: Findings): void {
  const step = data.BYTES_PER_ELEMENT / 4;
  const unit = step === 1 ? 1 << 23 : 1 << 20;
  const words = new Int32Array(data.buffer, data.byteOffset, data.length * step);
  for (let start = 0; start < rows * cols; start += cols) {
    if (!maybeOdd(words, start * step, (start + cols) * step, step, unit)) continue;
    for (let col = 0; col < cols; col++) {
      const value = data[start + col];
      if (value !== value) findings.hasMissing[col] = 1;
      else if (Object.is(value, -0)) findings.oddZeros = true;
    }
  }
}

function scanSparse({ indices, values }: SparseMatrix, findings: Findings): void {
  for (let at = 0; at < values.length; at++) {
    if (values[at] !== values[at]) findings.hasMissing[indices[at]] = 1;
    else if (values[at] === 0) findings.oddZeros = true;
  }
}

export function scan(table: Table): Findings {
  const findings = { hasMissing: new Uint8Array(table.cols), oddZeros: false };
  if (table.form === 'dense') scanDense(table, findings);
  else scanSparse(table, findings);
  return findings;
}

/** The first place in [start, end) of an ascending list that holds `value` or more; `end` if none does. */
export function firstAtLeast(list: ArrayLike<number>, value: number, start: number, end: number): number {
  while (start < end) {
    const middle = (start + end) >>> 1;
    if (list[middle] < value) start = middle + 1;
    else end = middle;
  }
  return start;
}

/** Where a sparse table stores the cell at `row` and `col`; -1 if it does not. */
export function findStored({ indptr, indices }: SparseMatrix, row: number, col: number): number {
  const at = firstAtLeast(indices, col, indptr[row], indptr[row + 1]);
  return at < indptr[row + 1] && indices[at] === col ? at : -1;
}

/** One cell of a numeric table. */
export function cellAt(table: Table, row: number, col: number): number {
  if (table.form === 'dense') return table.data[row * table.cols + col];
  const at = findStored(table, row, col);
  return at < 0 ? 0 : table.values[at];
}

/** A copy of one column of a numeric table. */
export function tableColumn(table: Table, col: number): Float64Array {
  const cells = new Float64Array(table.rows);
  for (let row = 0; row < cells.length; row++) cells[row] = cellAt(table, row, col);
  return cells;
}

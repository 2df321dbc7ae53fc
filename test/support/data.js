/** Tables for tests: real ones from vega-datasets and the optional shared folder, and seeded random ones. */
import { existsSync, readFileSync } from 'node:fs';
import Papa from 'papaparse';
import seedrandom from 'seedrandom';

const SHARED = new URL('../../../shared/data/', import.meta.url);

/** Whether the folder of reference tables lies beside the checkout. Tests that read it are skipped without it. */
export const hasShared = existsSync(SHARED);

export function sharedText(file) {
  return readFileSync(new URL(file, SHARED), 'utf8');
}

/** Records of text cells, as a CSV parser gives them. */
export function sharedTable(name) {
  return Papa.parse(sharedText(`${name}.csv`), { header: true, skipEmptyLines: true }).data;
}

export function vegaTable(name) {
  return JSON.parse(readFileSync(new URL(`../../node_modules/vega-datasets/data/${name}.json`, import.meta.url)));
}

/** Every fifth row is a test row. */
export function trainAndTest(rows) {
  return { train: rows.filter((_, i) => i % 5 !== 4), test: rows.filter((_, i) => i % 5 === 4) };
}

export const range = (count) => Array.from({ length: count }, (_, i) => i);
export const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);
export const mean = (numbers) => sum(numbers) / numbers.length;

/**
 * Rows of cells with a target that depends on them. Each of `kinds` is a column: 'real', 'tied' (few values),
 * 'coded' (200 values), 'binary', 'zeros' (mostly 0) or a number of levels. `classes` is 0 for regression.
 */
export function randomTable({ seed = 0, rows = 100, kinds = ['real', 'real', 'tied'], missing = 0, classes = 0 } = {}) {
  const random = seedrandom(String(seed));
  const draw = {
    real: () => random() * 4 - 2,
    tied: () => Math.floor(random() * 4),
    coded: () => Math.floor(random() * 200),
    binary: () => Number(random() < 0.2),
    zeros: () => (random() < 0.9 ? 0 : random() * 4 - 1),
  };
  const numbers = range(rows).map(() => kinds.map((kind) => draw[kind]?.() ?? Math.floor(random() * kind)));
  const signal = numbers.map((row) => sum(row.map((cell, j) => Math.sin(cell * (1 + j)) / (1 + j))) + random());
  const cellOf = (number, kind) => (random() < missing ? null : kind in draw ? number : `level${number}`);
  return {
    X: numbers.map((row) => row.map((number, j) => cellOf(number, kinds[j]))),
    y: classes === 0 ? signal : signal.map((value) => Math.floor(Math.abs(value) * classes) % classes),
    random,
  };
}

// Dense numeric features are searched four at a time, in ways that depend on the node. Sparse ones never are, so a
// table that is padded with weightless rows of zeros until it is sparse is the slow twin of them all.
import fc from 'fast-check';
import { expect, test } from 'vitest';
import * as forests from '../../src/entries/index.js';
import { randomTable, range } from '../support/data.js';
import { nodesOf, treesOf } from '../support/plain.js';

const PADDING = 8;

function padded(X, y) {
  const cols = X[0].length;
  const rows = range(X.length * (PADDING + 1));
  const indptr = [0, ...rows.map((row) => Math.min(row + 1, X.length) * cols)];
  const values = X.flat().map((cell) => cell ?? NaN);
  return [
    forests.sparse({ indptr, indices: values.map((_, i) => i % cols), values, cols }),
    rows.map((row) => y[row] ?? y[0]),
    { sampleWeight: rows.map((row) => Number(row < X.length)) },
  ];
}

function outline(forest) {
  const line = ({ node: { featureIndex, threshold, missing, weight } }) => [featureIndex, threshold, missing, weight];
  return treesOf(forest).map((tree) => nodesOf(tree).map(line).join(' '));
}

function expectTwins(shape, options) {
  const { X, y } = randomTable(shape);
  const Forest = shape.classes ? forests.RandomForestClassifier : forests.RandomForestRegressor;
  const fit = (...data) => new Forest({ nEstimators: 1, oobScore: false, ...options }).fit(...data);
  const [fast, slow] = [fit(X, y), fit(...padded(X, y))];
  expect(outline(fast)).toEqual(outline(slow));
  fast.featureImportances.forEach((share, feature) => expect(share).toBeCloseTo(slow.featureImportances[feature], 12));
}

test.each([
  ['few values', ['tied', 'tied', 'coded', 'binary']],
  ['any values', ['real', 'real', 'tied', 'coded', 'binary', 'zeros']],
])('features of %s grow the trees that they would one at a time', (_, kinds) => {
  const shapes = fc.record({
    seed: fc.nat(),
    rows: fc.oneof(fc.integer({ min: 2, max: 40 }), fc.integer({ min: 40, max: 700 })),
    kinds: fc.array(fc.constantFrom(...kinds), { minLength: 1, maxLength: 11, size: 'max' }),
    missing: fc.constantFrom(0, 0, 0, 0.02),
    classes: fc.constantFrom(0, 0, 2, 3, 4, 7, 80),
  });
  const property = fc.property(shapes, fc.nat(10), fc.constantFrom(1, 1, 1, 3), (shape, drawn, minSamplesLeaf) =>
    expectTwins(shape, { maxFeatures: { count: 1 + (drawn % shape.kinds.length) }, minSamplesLeaf }),
  );
  fc.assert(property, { seed: 1, numRuns: 120 * (process.env.THOROUGH ?? 1) });
});

test.each([0, 5])('so does a root of each size that has a sorting network of its own, with %d classes', (classes) => {
  for (let rows = 3; rows < 262; rows += 3) {
    const shape = { seed: rows, rows, kinds: ['real', 'real', 'real', 'real'], classes };
    expectTwins(shape, { maxFeatures: 'all', bootstrap: false, maxDepth: 1 });
  }
});

test.each([16_383, 16_384, 32_767, 32_768, 70_000])('so do %d draws, which test 16-bit tallies', (maxSamples) => {
  for (const kind of ['real', 'tied']) {
    // One class has nearly all the weight.
    const { X } = randomTable({ rows: 120, kinds: [kind, kind, kind] });
    const y = range(120).map((row) => (row < 4 ? 1 + (row % 2) : 0));
    const fit = (...data) =>
      new forests.RandomForestClassifier({ nEstimators: 2, maxFeatures: 'all', maxSamples }).fit(...data);
    expect(outline(fit(X, y))).toEqual(outline(fit(...padded(X, y))));
  }
});

test.each([0, 2, 3])('where no split gains anything the first feature drawn wins, with %d classes', (classes) => {
  // A Latin square: each feature alone says nothing. Missing cells keep the second out of batches.
  const size = classes || 2;
  const cells = range(4 * size * size).map((row) => [row % size, Math.floor(row / size) % size]);
  const X = cells.map(([a, b]) => [a, b === 0 ? null : b]);
  const y = cells.map(([a, b]) => (a + b) % size);
  const Forest = classes ? forests.RandomForestClassifier : forests.RandomForestRegressor;
  const fit = (...data) => new Forest({ nEstimators: 12, maxFeatures: 'all', bootstrap: false }).fit(...data);
  expect(outline(fit(X, y))).toEqual(outline(fit(...padded(X, y))));
  expect(new Set(treesOf(fit(X, y)).map((tree) => tree.featureIndex)).size).toBe(2);
});

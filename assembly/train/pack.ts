// Turns the grower's splits and leaves into nodes, and credits each split's gain to its feature.
import {
  addClassLeaf,
  addLevel,
  addLevels,
  addMask,
  addSplit,
  addThreshold,
  addValue,
  addValueLeaf,
  Built,
  setThreshold,
  startTree,
} from '../build';
import { INLINE_LEVELS } from '../layout';
import { create, Records, Span } from '../memory';
import { bitLength, sortEntries } from '../sort';
import { Branch } from './branch';
import { Values } from './column';
import { Drawn, Sample } from './items';
import { Job } from './job';
import { listLevels } from './levels';
import { Node } from './node';
import { NO_GAIN, Split } from './split';
import { thresholdNear, valueBetween } from './threshold';

/** What JavaScript copies out. */
@unmanaged
export class Grown {
  tree: Built;
  /** The features that are split on, and the fall in weighted impurity that each brought. */
  features: Span<i32>;
  decreases: Span<f64>;
  featureCount: i32;
}

/** A threshold that waits until the tree is done. Its two values are rarely in the cache, and then many load at once. */
@unmanaged
class Midpoint {
  low: Values;
  high: Values;
  node: i32;
  feature: i32;
  missingRight: bool;
}

let grown = changetype<Grown>(0);
let midpoints = changetype<Records<Midpoint>>(0);
let midpointCount = 0;
/** Negative for a feature that the tree has not split on. */
let decreaseOfFeature = changetype<Span<f64>>(0);
let levels = changetype<Span<i32>>(0);
/** By class; all zero between calls. */
let weightOfClass = changetype<Span<f64>>(0);
let leafClasses = changetype<Span<u64>>(0);

export function preparePacking(): void {
  grown = create<Grown>();
  grown.features = Span.of<i32>(Job.features);
  grown.decreases = Span.of<f64>(Job.features);
  decreaseOfFeature = Span.of<f64>(Job.features);
  for (let feature = 0; feature < Job.features; feature++) decreaseOfFeature[feature] = NO_GAIN;
  levels = Span.of<i32>(Job.mostLevels + 1);
  weightOfClass = Span.of<f64>(Job.classes);
  weightOfClass.clear(Job.classes);
  leafClasses = Span.of<u64>(Job.classes + 1, 2);
}

/** Starts a tree on `size` rows. Nothing else may be allocated until it is done. */
export function startPacking(size: i32): void {
  const leaves = max(size / Job.minLeaf, 1);
  midpoints = Records.of<Midpoint>(leaves);
  midpointCount = grown.featureCount = 0;
  // A mixed leaf takes one value, and two for each of its classes, which are at most its rows.
  grown.tree = startTree(Job.classes, Job.slotShift, leaves, Job.classes > 0 ? leaves + 2 * size : leaves);
}

export function finishPacking(): Grown {
  for (let i = 0; i < midpointCount; i++) {
    const midpoint = midpoints[i];
    const low = midpoint.low[0];
    const high = midpoint.high[0];
    const threshold = thresholdNear(valueBetween(low, high, 0.5), low, high);
    setThreshold(midpoint.node, midpoint.feature, threshold, i32(midpoint.missingRight));
  }
  for (let i = 0; i < grown.featureCount; i++) {
    grown.decreases[i] = decreaseOfFeature[grown.features[i]];
    decreaseOfFeature[grown.features[i]] = NO_GAIN;
  }
  return grown;
}

export function packSplit(branch: Branch, split: Split): void {
  const feature = split.feature;
  const column = Job.columns[feature];
  const decrease = decreaseOfFeature.from(feature);
  if (decrease[0] >= 0) decrease[0] = decrease[0] + split.decrease;
  else {
    decrease[0] = split.decrease;
    grown.features[grown.featureCount++] = feature;
  }
  if (column.levelCount > 0) packLevels(branch, split);
  else if (split.below < 0) addThreshold(split.feature, split.threshold, i32(split.missingRight));
  else {
    const midpoint = midpoints[midpointCount++];
    midpoint.low = column.highest.from(split.below);
    midpoint.high = column.lowest.from(split.above);
    midpoint.node = addSplit();
    midpoint.feature = split.feature;
    midpoint.missingRight = split.missingRight;
  }
}

function packLevels(branch: Branch, split: Split): void {
  const count = listLevels(split.feature, split.rows.from(split.leftSize), branch.size - split.leftSize, levels);
  if (Job.columns[split.feature].levelCount <= INLINE_LEVELS) {
    let mask = 0;
    for (let i = 0; i < count; i++) mask |= 1 << levels[i];
    addMask(split.feature, mask);
    return;
  }
  addLevels(split.feature, count);
  for (let i = 0; i < count; i++) addLevel(levels[i]);
}

/** A leaf's weight and prediction come from the rows' own numbers, not from rounded items. */
export function packLeaf(branch: Branch): void {
  if (Job.classes == 0) packValue(branch.rows, branch.size);
  else packClasses(branch);
}

function packValue(rows: Span<i32>, size: i32): void {
  const records = Sample.records;
  const first = records.from(rows[0]).as<f64>();
  let weight = first[0];
  let value = first[1];
  if (size > 1) {
    // Offsets from the first target add up to exactly 0 in a pure leaf.
    let offsets = 0.0;
    for (let i = 1; i < size; i++) {
      const record = records.from(rows[i]).as<f64>();
      weight += record[0];
      offsets += record[0] * (record[1] - value);
    }
    value += offsets / weight;
  }
  addValueLeaf(value, weight);
}

function packClasses(branch: Branch): void {
  const rows = branch.rows;
  const size = branch.size;
  const first = Sample.classOf(rows[0]);
  let draws = branch.isPure ? Node.weight : Drawn.weight(Sample.drawn[rows[0]]);
  let differing = 0;
  for (let i = 1; i < size && !branch.isPure; i++) {
    draws += Drawn.weight(Sample.drawn[rows[i]]);
    differing |= Sample.classOf(rows[i]) ^ first;
  }
  const weight = Job.weights ? Sample.weightOfRows(rows, size) : <f64>draws;
  if (differing) packMixture(rows, size, weight);
  else addClassLeaf(first, weight);
}

function packMixture(rows: Span<i32>, size: i32, weight: f64): void {
  let count = 0;
  for (let i = 0; i < size; i++) {
    const label = Sample.classOf(rows[i]);
    leafClasses[count] = label;
    count += i32(weightOfClass[label] == 0);
    weightOfClass[label] = weightOfClass[label] + Sample.weightOf(rows[i]);
  }
  sortEntries(leafClasses, leafClasses.from(Job.classes + 1), count, bitLength(Job.classes));
  addValueLeaf(count, weight);
  for (let k = 0; k < count; k++) {
    const label = <i32>leafClasses[k];
    addValue(label);
    addValue(min(weightOfClass[label] / weight, 1));
    weightOfClass[label] = 0;
  }
}

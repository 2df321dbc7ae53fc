// Makes some rows the current node: sums them, and makes their items.
import { Span } from '../memory';
import { Vectors } from '../vectors';
import { Drawn, isTwoClassGini, Item, Sample, unitFor } from './items';
import { Job } from './job';
import { Lanes } from './lanes';
import { MOST_SMALL, Node, SMALL_ITEMS } from './node';

/** Targets that differ by less count as equal: the reciprocal of their range could overflow. */
export const SMALLEST_RANGE: f64 = 1e-300;

/** The node's last one to four rows, padded with the row after the table's last, which weighs nothing. */
const closingRows = changetype<Span<i32>>(memory.data(16, 16));
let largeItems = changetype<Span<v128>>(0);
/** By class; all zero between calls. */
let weightOfClass = changetype<Span<i64>>(0);
let numberOfClass = changetype<Span<i32>>(0);

export function prepareNodes(capacity: i32): void {
  largeItems = Span.of<v128>(capacity);
  Node.classes = Span.of<i32>(Job.classes);
  Node.classWeights = Span.of<i64>(Job.classes);
  numberOfClass = Span.of<i32>(Job.classes);
  weightOfClass = Span.of<i64>(Job.classes);
  weightOfClass.clear(Job.classes);
}

/** Returns false if the rows all have one target. Where classes are counted, the items wait for `makeClassItems`. */
export function openNode(rows: Span<i32>, size: i32): bool {
  Node.rows = rows;
  Node.size = size;
  Node.items = size <= MOST_SMALL ? changetype<Span<v128>>(SMALL_ITEMS) : largeItems;
  Node.usesMoments = true;
  if (Job.classes == 0) return openValues(rows, size);
  closingRows.setVector(0, Lanes.lastFour(rows, size, Job.rows));
  Node.unit = Sample.unit;
  Node.impurityScale = 2;
  if (!isTwoClassGini()) return countClasses(rows, size);
  makeTwoClassItems(0);
  return Node.targetSum != 0 && Node.targetSum != Node.weight;
}

function setTotals(sum: v128): void {
  Node.weight = i64x2.extract_lane(sum, 0);
  Node.targetSum = i64x2.extract_lane(sum, 1);
}

function padItems(end: Span<v128>): void {
  const zero = i64x2.splat(0);
  end[0] = zero;
  end[1] = zero;
  end[2] = zero;
}

function openValues(rows: Span<i32>, size: i32): bool {
  const records = Sample.records;
  const end = Node.items.from(size);
  // Rows go two at a time. Of an odd number, the first is taken alone.
  const first = records[rows[0]];
  const odd = size & 1;
  let items = Node.items;
  let least = first;
  let most = first;
  let total = v128.and(first, i32x4.splat(-odd));
  items[0] = first;
  items = items.from(odd);
  rows = rows.from(odd);
  do {
    const a = records[rows[0]];
    const b = records[rows[1]];
    items[0] = a;
    items[1] = b;
    least = f64x2.pmin(least, f64x2.pmin(a, b));
    most = f64x2.pmax(most, f64x2.pmax(a, b));
    total = f64x2.add(total, f64x2.add(a, b));
    rows = rows.from(2);
    items = items.from(2);
  } while (items.address() < end.address());
  const range = f64x2.extract_lane(f64x2.sub(most, least), 1);
  if (range < SMALLEST_RANGE) return false;

  // Scaling afresh in every node keeps full precision for targets such as 1e9 + small, and beside outliers.
  const unit = unitFor(f64x2.extract_lane(total, 0));
  Node.unit = unit;
  Node.impurityScale = range * range;
  const units = f64x2.splat(unit);
  const ones = Vectors.ones;
  const perRange = f64x2.div(ones, f64x2.splat(range));
  const lowest = v128.shuffle<f64>(least, least, 1, 1);
  const rounder = Vectors.two52;
  items = Node.items;
  // Items go in pairs, so an odd node gets a spare one, which is taken from the sum afterwards.
  end[0] = least;
  let sum = i64x2.splat(0);
  let last: v128;
  do {
    const weights = f64x2.pmax(f64x2.mul(v128.shuffle<f64>(items[0], items[1], 0, 2), units), ones);
    const targets = f64x2.mul(
      weights,
      f64x2.mul(f64x2.sub(v128.shuffle<f64>(items[0], items[1], 1, 3), lowest), perRange),
    );
    const wholeWeights = i64x2.sub(f64x2.add(weights, rounder), rounder);
    const wholeTargets = i64x2.sub(f64x2.add(targets, rounder), rounder);
    const item = v128.shuffle<i64>(wholeWeights, wholeTargets, 0, 2);
    last = v128.shuffle<i64>(wholeWeights, wholeTargets, 1, 3);
    items[0] = item;
    items[1] = last;
    sum = i64x2.add(sum, i64x2.add(item, last));
    items = items.from(2);
  } while (items.address() < end.address());
  setTotals(i64x2.sub(sum, v128.and(last, i32x4.splat(-odd))));
  padItems(end);
  return true;
}

/** Makes moments in which t is 0 for the class `lower`, and 1 for the other. */
function makeTwoClassItems(lower: i32): void {
  const records = Sample.drawn;
  const labels = i64x2.splat(Drawn.of(0, lower));
  const weightBits = i64x2.shr_u(i32x4.splat(-1), 64 - Drawn.WEIGHT_BITS);
  let rows = Node.rows;
  let items = Node.items;
  let sum = i64x2.splat(0);
  let left = Node.size;
  do {
    rows = left > 4 ? rows : closingRows;
    const first = Two.moments(records, rows, items, labels, weightBits);
    sum = i64x2.add(sum, i64x2.add(first, Two.moments(records, rows.from(2), items.from(2), labels, weightBits)));
    rows = rows.from(4);
    items = items.from(4);
    left -= 4;
  } while (left > 0);
  setTotals(sum);
}

class Two {
  /** Makes the moments of the next two rows. Returns their sum. */
  @inline
  static moments(records: Span<i64>, rows: Span<i32>, items: Span<v128>, labels: v128, weightBits: v128): v128 {
    const two = v128.load64_lane(records.address(rows[1]), v128.load64_zero(records.address(rows[0])), 1);
    const weights = v128.and(two, weightBits);
    const targets = v128.andnot(weights, i64x2.eq(v128.xor(two, weights), labels));
    const first = v128.shuffle<i64>(weights, targets, 0, 2);
    const second = v128.shuffle<i64>(weights, targets, 1, 3);
    items[0] = first;
    items[1] = second;
    return i64x2.add(first, second);
  }
}

function countClasses(rows: Span<i32>, size: i32): bool {
  const records = Sample.drawn;
  const weights = weightOfClass;
  let next = rows;
  let left = size;
  do {
    next = left > 4 ? next : closingRows;
    const a = records[next[0]];
    const b = records[next[1]];
    const c = records[next[2]];
    const d = records[next[3]];
    Drawn.addTo(a, weights);
    Drawn.addTo(b, weights);
    Drawn.addTo(c, weights);
    Drawn.addTo(d, weights);
    next = next.from(4);
    left -= 4;
  } while (left > 0);

  // The classes present are looked for among all classes or among the rows, whichever are fewer.
  const classes = Node.classes;
  const classWeights = Node.classWeights;
  const byRow = size < Job.classes;
  const candidates = min(size, Job.classes);
  let count = 0;
  let total: i64 = 0;
  let i = 0;
  do {
    const label = byRow ? Drawn.label(records[rows[i]]) : i;
    const weight = weights[label];
    weights[label] = 0;
    classes[count] = label;
    classWeights[count] = weight;
    count += i32(weight != 0);
    total += weight;
  } while (++i < candidates);
  classWeights[count] = 0;
  Node.classCount = count;
  Node.weight = total;
  Node.usesMoments = count == 2 && !Job.entropy;
  if (Node.usesMoments) makeTwoClassItems(min(classes[0], classes[1]));
  return count > 1;
}

/** Makes the items of a node that does not use moments. */
export function makeClassItems(): void {
  const records = Sample.drawn;
  const numbers = numberOfClass;
  for (let number = 0; number < Node.classCount; number++) numbers[Node.classes[number]] = number;
  const end = Node.items.from(Node.size);
  let rows = Node.rows;
  let items = Node.items;
  do {
    const record = records[rows[0]];
    Item.at(items, 0).weight = Drawn.weight(record);
    Item.at(items, 0).target = <u32>numbers[Drawn.label(record)];
    rows = rows.from(1);
    items = items.from(1);
  } while (items != end);
  padItems(end);
}

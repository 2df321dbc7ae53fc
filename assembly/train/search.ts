// The exact search for the node's best cut, over all the trials that it is given.
//
// A trial with few distinct keys is summed into one bucket for each, and scanned. A short one is sorted first, which
// gives it few distinct keys. Any other is summed into coarse buckets, and the criterion bounds what a cut inside each
// could gain. Only the buckets whose bound reaches the best gain so far are then sorted and scanned, so most features
// lose without any sorting. A few trials can wait until the end, since a later one may rule them out.
import { Span } from '../memory';
import { bitLength } from '../sort';
import { Counts } from './counts';
import { Histogram, HISTOGRAM_BYTES, MOST_BUCKETS } from './histogram';
import { Job } from './job';
import { Lanes } from './lanes';
import { Moments } from './moments';
import { Node } from './node';
import { ALL_PAIRS, orderOf, placeFew, placeMany, preparePlaces } from './places';
import { MOST_COARSE_BUCKETS, shortlist } from './shortlist';
import { beats, NO_GAIN, TIE } from './split';
import { createTrial, Trial } from './trial';

/** A trial of up to this many items is sorted whole. */
const SHORT = 32;
/** With more classes than this in a node, bounds rule out too little to pay for themselves. */
const MOST_BOUNDED_CLASSES = 48;
/** Sorted items of counts are scanned as buckets up to this width, and beyond it one by one. */
const WIDEST_SORTED_BUCKET = 2;

/** Unsettled trials that can wait beside the leader. */
const MOST_WAITING = 4;
/** Each has room for all rows, so a larger sample goes without, as a sparse table does. */
const LARGEST_WITH_WAITING = 1 << 21;

export class Search {
  /** The trial with the best cut so far. */
  static best: Trial = changetype<Trial>(0);
  /** The trial to fill next. */
  static next: Trial = changetype<Trial>(0);
  /** The order of the next trial. */
  static order: i32 = 0;
}

/** Vectors in a bucket, for the node. */
let bucketWidth = 0;
let places = changetype<Span<i32>>(0);
/** What is left of a trial that is being settled. */
let list = changetype<Trial>(0);
let exact = changetype<Histogram>(0);
/** The first `waitingCount` are unsettled, and the others spare. */
let waiting = changetype<Span<Trial>>(0);
let waitingCount = 0;
let waitingRoom = 0;

export function prepareSearch(size: i32): void {
  // Beside the rows there may be sums: of a sparse column's zeros, and of the buckets that are ruled out.
  const capacity = size + Job.classes + MOST_BUCKETS;
  Search.best = createTrial(capacity, Job.hasSparseColumns);
  Search.next = createTrial(capacity, Job.hasSparseColumns);
  waitingRoom = size > LARGEST_WITH_WAITING || Job.hasSparseColumns ? 0 : MOST_WAITING;
  waitingCount = 0;
  waiting = Span.of<Trial>(waitingRoom);
  for (let i = 0; i < waitingRoom; i++) waiting[i] = createTrial(capacity, false);
  places = Span.of<i32>(capacity);
  exact = Histogram.create(capacity);
  preparePlaces(capacity);
  list = createTrial(capacity, false);
  list.items = Span.of<v128>(capacity);
  if (Job.classes > 0) Counts.prepare();
}

/** Starts on the current node. */
export function startSearch(): void {
  bucketWidth = Node.usesMoments ? 1 : Counts.width;
  Search.best.gain = NO_GAIN;
  Search.best.isSettled = true;
}

/** Searches `Search.next`, whose keys must not all be equal. */
export function tryNext(): void {
  const trial = Search.next;
  trial.order = Search.order++;
  trial.isSettled = score(trial, trial, SHORT);
  promote();
  if (Search.next.isSettled) return;
  if (waitingCount < waitingRoom && Search.next.histogram.highestScore >= Search.best.gain) swapNext(waitingCount++);
  else settleNext();
}

function swapNext(index: i32): void {
  const other = waiting[index];
  waiting[index] = Search.next;
  Search.next = other;
}

/** Makes `Search.next` the best if it beats it. */
function promote(): void {
  const best = Search.best;
  const other = Search.next;
  if (!beats(other.gain, best.gain, other.order < best.order)) return;
  Search.best = other;
  Search.next = best;
}

/** Settling a trial can give it the lead, and then the former leader needs settling. */
function settleNext(): void {
  while (!Search.next.isSettled) {
    settle(Search.next);
    promote();
  }
}

/**
 * Scores the items of `source`, which stand for all the trial's, and sorts them if they are at most `short`. Returns
 * true if that gave their best cut, and false if it left bounds in the trial's histogram.
 */
function score(trial: Trial, source: Trial, short: i32): bool {
  const count = source.count;
  const range = source.most - source.least;
  const buckets = coarseBucketsFor(count);
  if (range <= (count <= SHORT ? count : 2 * buckets + (count >> 3)) && fits(range + 1)) {
    exact.spanExactly(source.least, range);
    trial.cut = source.least + report(trial, scanExact(exact, source.keys, source.items, count));
    return true;
  }
  if (count <= short || (!Node.usesMoments && Node.classCount > MOST_BOUNDED_CLASSES)) {
    sortAndScan(trial, source);
    return true;
  }
  const histogram = trial.histogram;
  histogram.spanCoarsely(source.least, range, buckets);
  if (Node.usesMoments) Moments.fill(histogram, source.keys, source.items, count);
  trial.gain = Node.usesMoments ? Moments.bound(histogram) : Counts.scan(histogram, source.keys, source.items, count);
  return false;
}

/** Returns the gain of the best cut, which `Search.best` then holds. */
export function finishSearch(): f64 {
  if (!Search.best.isSettled) settle(Search.best);
  while (waitingCount > 0) {
    swapNext(--waitingCount);
    settleNext();
  }
  return Search.best.gain;
}

/**
 * The best number balances scanning the buckets against sorting some, so it grows as the root of the count. Bounds are
 * looser in regression, where more buckets pay.
 */
function coarseBucketsFor(count: i32): i32 {
  const half = bitLength(count) >> 1;
  const twiceRoot = (1 << half) + (count >> half);
  return min(((twiceRoot * (Job.classes == 0 ? 12 : 6)) >> 2) | 1, MOST_COARSE_BUCKETS);
}

function fits(buckets: i32): bool {
  return buckets < MOST_BUCKETS && buckets * bucketWidth * 16 <= HISTOGRAM_BYTES;
}

function scanExact(histogram: Histogram, keys: Span<i32>, items: Span<v128>, count: i32): f64 {
  if (!Node.usesMoments) return Counts.scan(histogram, keys, items, count);
  if (histogram.bucketCount == 2) Moments.fillTwo(histogram, keys, items, count);
  else Moments.fill(histogram, keys, items, count);
  return Moments.scan(histogram);
}

function sortAndScan(trial: Trial, source: Trial): void {
  const keys = source.keys;
  const items = source.items;
  const count = source.count;
  const histogram = exact;
  const placed = places;
  const padded = (count + 3) & ~3;
  if (padded <= ALL_PAIRS) placeFew(keys, padded, placed);
  else placeMany(keys, padded, source.least, source.most, placed);
  histogram.spanExactly(0, padded - 1);
  let gain: f64;
  if (bucketWidth <= WIDEST_SORTED_BUCKET && padded < MOST_BUCKETS) gain = scanExact(histogram, placed, items, count);
  else if (Node.usesMoments) gain = Moments.scanPlaced(histogram, placed, items, count);
  else gain = Counts.scanItems(histogram, placed, items, orderOf(placed, padded), padded);

  const cut = report(trial, gain);
  if (cut < 0) return;
  const last = i32x4.splat(cut);
  let most = i32x4.splat(0);
  let i = 0;
  do {
    most = i32x4.max_s(most, v128.andnot(keys.vector(i), i32x4.gt_s(placed.vector(i), last)));
    i += 4;
  } while (i < padded);
  trial.cut = Lanes.most(most);
}

/** Gives the trial the best gain of the exact histogram. Returns the first bucket to reach it, or -1 if that is of no use. */
function report(trial: Trial, gain: f64): i32 {
  trial.gain = gain;
  if (gain < Search.best.gain * (1 - TIE)) return -1;
  const scores = exact.scores;
  const floor = f64x2.splat(gain * (1 - TIE));
  let bucket = 0;
  let found = 0;
  do {
    found = Lanes.atLeast(scores.from(bucket), floor);
    bucket += 4;
  } while (found == 0);
  bucket += ctz(found) - 4;
  trial.leftWeight = exact.leftWeights[bucket];
  return bucket;
}

/** Looks inside those of the trial's buckets that could hold the node's best cut. */
function settle(trial: Trial): void {
  trial.isSettled = true;
  const histogram = trial.histogram;
  let floor = 0.0;
  let source = trial;
  let before: i32;
  do {
    floor = max(floor, max(Search.best.gain, trial.gain) * (1 - 4 * TIE) - Node.perfectGain * 1e-13);
    if (histogram.highestScore < floor) {
      trial.gain = NO_GAIN;
      return;
    }
    before = source.count;
    shortlist(source, histogram, floor, list);
    source = list;
    // A list that is still long is bounded again, over its narrower range, for as long as that shortens it well.
  } while (!score(trial, list, 3 * list.count > 2 * before ? i32.MAX_VALUE : ALL_PAIRS));
}

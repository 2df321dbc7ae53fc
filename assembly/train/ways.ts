// Which way a node is searched. All find the same split, so this decides only the speed. The limits are where the
// times crossed on generated tables, with 1 to 12 drawn features, 2 to 12,000 distinct values and up to 100 classes.
import { Column } from './column';
import { placeOfMissing } from './gather';
import { Job } from './job';
import { prepareNetworks } from './network';
import { MOST_SMALL, Node } from './node';
import { MOST_SORTED_WEIGHT } from './sorted';
import { MOST_TALLIED_RANKS, MOST_TALLIED_WEIGHT, prepareTallies } from './tallied';

/** See singly.ts, sorted.ts and tallied.ts. */
export const SINGLY = 0;
export const SORTED = 1;
export const TALLIED = 2;

/** Up to this many rows, sorting wins even with one lane in use, or with two distinct values. */
const ALWAYS_SORTED = 16;
const SORTED_ROWS_PER_RANK = 4;
/** With two classes, bounds rule out so much that buckets win sooner. */
const MOST_SORTED_OF_TWO_CLASSES = 64;
const FEWEST_TALLIED_ROWS = 8;
const MOST_TALLIED_CLASSES = 64;
/** Scanning a rank costs as much as this many classes more, and a row of tallying saves as much as this many. */
const CLASSES_PER_RANK = 4;
const CLASSES_PER_ROW = 20;

let mostSortedMoments = 0;
let mostSortedCounts = 0;
/** The most ranks of a column that can be tallied; 0 if the job tallies none. */
let talliedRanks = 0;

export class Ways {
  /** For samples of up to `size` rows. */
  static prepare(size: i32): void {
    let sortable = 0;
    let talliable = 0;
    let ranks = 0.0;
    talliedRanks = 0;
    for (let feature = 0; feature < Job.features; feature++) {
      const column = Job.columns[feature];
      column.ways = SINGLY;
      if (!isDenseNumeric(column)) continue;
      sortable++;
      ranks += min(column.rankCount, MOST_SMALL);
      if (column.hasMissing) continue;
      column.ways = SORTED;
      if (column.rankCount > MOST_TALLIED_RANKS) continue;
      column.ways |= TALLIED;
      talliable++;
      talliedRanks = max(talliedRanks, column.rankCount);
    }
    const countsDraws = !Job.randomSplits && !Job.entropy && !Job.weights;
    const sorts = !Job.randomSplits && sortable > 0;
    const mostSorted = sorts ? min(ALWAYS_SORTED + SORTED_ROWS_PER_RANK * <i32>(ranks / sortable), MOST_SMALL) : 0;
    const fillsLanes = <f64>Job.maxFeatures * sortable >= 1.5 * Job.features;
    mostSortedMoments = min(
      mostSorted,
      !fillsLanes ? ALWAYS_SORTED : Job.classes > 0 ? MOST_SORTED_OF_TWO_CLASSES : MOST_SMALL,
    );
    mostSortedCounts = countsDraws ? mostSorted : 0;
    if (!countsDraws || !fillsLanes || Job.classes < 3 || Job.minLeaf > 1 || 2 * talliable <= Job.features)
      talliedRanks = 0;
    prepareTallies(min(Job.classes, MOST_TALLIED_CLASSES), talliedRanks);
    prepareNetworks(min(size, mostSorted));
  }

  /** The way for the current node. */
  @inline
  static choose(): i32 {
    if (Node.usesMoments) return Node.size <= mostSortedMoments ? SORTED : SINGLY;
    if (isWorthTallying()) return TALLIED;
    return Node.size <= mostSortedCounts && Node.weight <= MOST_SORTED_WEIGHT ? SORTED : SINGLY;
  }

  /** Whether a way can give the column a lane in the current node. */
  @inline
  static takes(way: i32, column: Column): bool {
    if (column.ways & way) return true;
    return way == SORTED && isDenseNumeric(column) && placeOfMissing(column) < 0;
  }
}

function isDenseNumeric(column: Column): bool {
  return column.levelCount == 0 && !column.storedRows;
}

function isWorthTallying(): bool {
  const size = Node.size;
  const classCount = Node.classCount;
  if (talliedRanks == 0 || size < FEWEST_TALLIED_ROWS || classCount > MOST_TALLIED_CLASSES) return false;
  return Node.weight <= MOST_TALLIED_WEIGHT && talliedRanks * (classCount + CLASSES_PER_RANK) <= CLASSES_PER_ROW * size;
}

// Finds a node's split: draws features, and searches them in batches of four where ways.ts allows, or else singly.
import { Span } from '../memory';
import { columns, Lead } from './batch';
import { Column } from './column';
import { Counts } from './counts';
import { Deck } from './deck';
import { startGathering, varies } from './gather';
import { Job } from './job';
import { Moments } from './moments';
import { Node } from './node';
import { makeClassItems } from './open';
import { partitionByColumn } from './partition';
import { finishSearch, Search, startSearch } from './search';
import { gainOfBest, orderOfDraw, splitByBest, trySingly } from './singly';
import { Sorted } from './sorted';
import { beats, NO_GAIN, Split, TIE } from './split';
import { leadByTallies } from './tallied';
import { SORTED, TALLIED, Ways } from './ways';

/** Extra trees draw again for a constant feature, up to this many times `maxFeatures` in all. */
const RANDOM_DRAW_FACTOR = 4;

/** By lane: its feature, and how many had been drawn with it. */
const features = changetype<Span<i32>>(memory.data(16, 16));
const draws = changetype<Span<i32>>(memory.data(16, 16));
/** A column of no width, whose every rank is 0, for lanes without a feature. */
const idle = changetype<Column>(memory.data(offsetof<Column>(), 8));

/** Whether any of the node's features has been tried singly. */
let hasTrials = false;

/** Divides the current node, or gives the split a negative decrease. Drawing goes on until some feature varies. */
export function findSplit(seed: u64, split: Split): void {
  const way = Ways.choose();
  Node.perfectGain = (Node.usesMoments ? Moments.start() : Counts.start()) * (1 - TIE);
  if (!Node.usesMoments && way != TALLIED) makeClassItems();
  Lead.gain = NO_GAIN;
  hasTrials = false;
  let leadDraw = 0;
  let drawn = 0;
  // A batch counts as one, which is enough: only extra trees need the number, and they have no batches.
  let varying = 0;
  do {
    columns.setVector(0, i32x4.splat(changetype<i32>(idle)));
    let lanes = 0;
    do {
      const feature = Deck.draw(seed, drawn++);
      const column = Job.columns[feature];
      if (!Ways.takes(way, column)) {
        if (!hasTrials) startTrials(way);
        varying += i32(trySingly(feature, drawn, seed));
      } else if (drawn <= Job.maxFeatures || varies(column)) {
        // Past `maxFeatures` all others were constant, and this one is too as a rule: hence the look.
        features[lanes] = feature;
        draws[lanes] = drawn;
        columns[lanes++] = column;
      }
    } while (lanes > 0 && lanes < 4 && drawn < Job.maxFeatures);
    if (lanes == 0 || (way == SORTED && !Sorted.sort())) continue;
    const leads = way == SORTED ? Sorted.lead(split) : leadByTallies(lanes);
    if (leads) {
      split.feature = features[Lead.lane];
      leadDraw = draws[Lead.lane];
    }
    varying += i32(leads || way == SORTED);
  } while (Draws.goOn(drawn, varying));
  Deck.restore(drawn);

  let gain = Lead.gain;
  if (hasTrials && finishSearch() >= 0 && beats(Search.best.gain, gain, Search.best.order < orderOfDraw(leadDraw))) {
    gain = gainOfBest();
    splitByBest(split);
  } else if (gain >= 0) {
    split.missingRight = 2 * Lead.leftWeight < <f64>Node.weight;
    if (way == SORTED) Sorted.partition(split);
    else partitionByColumn(Lead.cut, split);
  } else {
    split.decrease = NO_GAIN;
    return;
  }
  split.decrease = Node.usesMoments ? Moments.decrease(gain) : Counts.decrease(gain);
}

function startTrials(way: i32): void {
  hasTrials = true;
  if (way == TALLIED) makeClassItems();
  startSearch();
  startGathering();
}

class Draws {
  @inline
  static goOn(drawn: i32, varying: i32): bool {
    const wanted = Job.maxFeatures;
    if (drawn >= wanted && varying > 0) {
      if (!Job.randomSplits || varying >= wanted || drawn >= RANDOM_DRAW_FACTOR * wanted) return false;
    }
    if (drawn == Job.features || Lead.gain >= Node.perfectGain) return false;
    return !hasTrials || Search.best.gain < Node.perfectGain;
  }
}

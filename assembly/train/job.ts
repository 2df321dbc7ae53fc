// What is being fitted. An instance of the module holds one job at a time.
import { Records, Span } from '../memory';
import { Column } from './column';

export class Job {
  static rows: i32 = 0;
  static features: i32 = 0;
  static columns: Records<Column> = changetype<Records<Column>>(0);
  static hasSparseColumns: bool = false;
  /** The most levels of any feature. */
  static mostLevels: i32 = 0;
  static slotShift: i32 = 0;

  /** 0 for regression. */
  static classes: i32 = 0;
  /** Each row's value, or its class. */
  static targets: Span<f64> = changetype<Span<f64>>(0);
  /** Null if every row weighs 1. */
  static weights: Span<f64> | null = null;
  static entropy: bool = false;

  static maxFeatures: i32 = 0;
  static randomSplits: bool = false;

  static maxDepth: i32 = 0;
  /** 0 for no limit. */
  static maxLeaves: i32 = 0;
  static minSplit: i32 = 0;
  static minLeaf: i32 = 0;
  static minDecrease: f64 = 0;
}

/** Starts a job. Every column must then be ranked. */
export function setTable(rows: i32, features: i32, slotShift: i32): void {
  Job.rows = rows;
  Job.features = features;
  Job.slotShift = slotShift;
  Job.columns = Records.of<Column>(features);
  Job.hasSparseColumns = false;
  Job.mostLevels = 0;
}

export function setTarget(classes: i32, targets: Span<f64>, weights: Span<f64> | null, entropy: bool): void {
  Job.classes = classes;
  Job.targets = targets;
  Job.weights = weights;
  Job.entropy = entropy;
}

export function setSearch(maxFeatures: i32, randomSplits: bool): void {
  Job.maxFeatures = maxFeatures;
  Job.randomSplits = randomSplits;
}

export function setLimits(maxDepth: i32, maxLeaves: i32, minSplit: i32, minLeaf: i32, minDecrease: f64): void {
  Job.maxDepth = maxDepth;
  Job.maxLeaves = maxLeaves;
  Job.minSplit = max(minSplit, 2 * minLeaf);
  Job.minLeaf = minLeaf;
  Job.minDecrease = minDecrease;
}

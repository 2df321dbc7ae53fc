/** The whole boundary to AssemblyScript. Each kernel is described where it is written, under assembly/. */

/** A place in linear memory; 0 is null. One that a kernel returns may be negative: `view` takes both forms. */
export type Address = number;

/** What both modules export. */
export interface PredictKernels {
  memory: WebAssembly.Memory;
  allocate(bytes: number): Address;
  mark(): Address;
  rewind(mark: Address): void;

  createForest(features: number, classes: number, slotShift: number, levelCounts: Address, trees: number): Address;
  setTree(forest: Address, index: number, nodes: Address, values: Address, escapes: Address): void;
  createBlock(forest: Address, capacity: number, cells: Address, narrow: boolean): Address;
  encodeRows(block: Address, rows: number): void;
  setCells(block: Address, row: number, features: Address, values: Address, count: number): void;
  findLeaves(
    block: Address,
    tree: number,
    rows: Address,
    count: number,
    first: number,
    leaves: Address,
    asTests: boolean,
  ): void;
  predictRows(block: Address, rows: number, hardVotes: boolean, means: Address, labels: Address): void;
}

/** What only the main module exports. */
export interface TrainKernels {
  log(x: number): number;
  startFingerprint(): void;
  addToFingerprint(cells: Address, count: number, first: number, offsets: Address): void;
  finishFingerprint(): number;

  setTable(rows: number, features: number, slotShift: number): void;
  rankColumn(feature: number, cells: Address, count: number, rows: Address, levels: number, maxBins: number): void;
  setTarget(classes: number, targets: Address, weights: Address, entropy: boolean): void;
  setSearch(maxFeatures: number, randomSplits: boolean): void;
  setLimits(maxDepth: number, maxLeaves: number, minSplit: number, minLeaf: number, minDecrease: number): void;
  prepareGrowth(size: number): void;
  drawSample(
    seed: number,
    eligible: Address,
    strata: Address,
    count: number,
    replace: boolean,
    counts: Address,
    rows: number,
  ): void;
  listRows(counts: Address, barred: Address, rows: number, list: Address): number;
  growTree(seed: number, counts: Address): Address;
}

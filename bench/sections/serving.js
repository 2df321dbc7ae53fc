import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import * as library from 'wasm-forest';
import {
  attempt,
  cacheDir,
  choosePeers,
  describeData,
  digits,
  eachCase,
  loadData,
  megabytes,
  printTable,
  runScript,
  times,
  withFigures,
} from '../kit/index.js';
import { inputOf, makeForest } from '../own/forest.js';

export const summary =
  "scikit-learn's forest, served by wasm-forest/predict and by onnxruntime-web, each in a fresh process: the time " +
  'from the bytes to the first prediction, one record at a time after that, and the peak memory added, file included.';
export const extraPeers = ['onnx'];

/** One scikit-learn forest as a file for each library. Converting to ONNX is slow, so those files are kept. */
function filesOf(data, trees) {
  const folder = join(cacheDir(), 'serving');
  mkdirSync(folder, { recursive: true });
  const [exported, onnx, forest] = ['json', 'onnx', 'forest'].map((type) => join(folder, `${data}-${trees}.${type}`));
  if (!existsSync(onnx)) {
    runScript('sklearn', 'peers/serving.py', { folder: describeData(data).folder, trees, exported, onnx });
  }
  const imported = library.fromSklearn(readFileSync(exported));
  writeFileSync(forest, imported.save());
  return { onnx, forest, nodes: imported.nodeCount };
}

function ownBytesPerNode(name, trees) {
  const data = loadData(name);
  const forest = makeForest(library, data, { trees, options: { oobScore: true } });
  return forest.fit(inputOf(library, data, data.train), data.train.y).save().length / forest.nodeCount;
}

export async function run(args) {
  const { trees = 100, budget = 1 } = args;
  const hasPeer = choosePeers(args, extraPeers).length > 0;
  const cases = await eachCase(args, ['letter', 'adult', 'housing'], async (data) => {
    const { onnx, forest, nodes } = filesOf(data, trees);
    const serve = (script, file) => attempt(() => runScript('node', script, { data, file, budget }));
    const ours = await serve('own/serving.js', forest);
    const peer = hasPeer ? await serve('peers/onnx.js', onnx) : {};
    return { nodes, ours, peer, ownBytesPerNode: ownBytesPerNode(data, trees) };
  });

  const lines = withFigures(cases).flatMap(({ name, nodes, ours, peer }) =>
    Object.entries({ 'wasm-forest': ours, 'onnxruntime-web': peer })
      .filter(([, answer]) => answer.fileBytes)
      .map(([label, { fileBytes, loadSeconds, rowSeconds, addedBytes, score }]) => ({
        table: name,
        library: label,
        'file, MB': megabytes(fileBytes),
        'bytes a node': digits(fileBytes / nodes),
        'load, ms': digits(loadSeconds * 1e3),
        'one record, µs': digits(rowSeconds * 1e6),
        'memory, MB': megabytes(addedBytes),
        'accuracy or R²': score.toFixed(4),
      })),
  );
  printTable('Serving one forest', lines);
  printTable(
    'Against onnxruntime-web, and the size of a forest that wasm-forest grew',
    withFigures(cases).map(({ name, ours, peer, ownBytesPerNode }) => ({
      table: name,
      load: times(peer.loadSeconds / ours.loadSeconds),
      'one record': times(peer.rowSeconds / ours.rowSeconds),
      'bytes a node': digits(ownBytesPerNode),
    })),
  );
  return cases;
}

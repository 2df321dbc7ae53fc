// How a server is timed, whatever library it uses.
import { loadData } from './data.js';
import { toRecords } from './layouts.js';
import { watchMemory } from './memory.js';
import { score } from './score.js';
import { measure, timeOnce } from './timer.js';
import { readFileSync } from 'node:fs';

const ROWS = 2000;

/**
 * In a fresh process, times `open(bytes)` up to the first prediction, and then predictions of one record at a time.
 * `open` gives a function that takes records and answers each with a call of its own.
 */
export async function timeServing({ data, file, budget }, open) {
  const { task, cols, test } = loadData(data);
  const count = Math.min(ROWS, test.rows);
  const rows = toRecords({ X: test.X.subarray(0, count * cols), rows: count });
  const memoryAdded = watchMemory();
  const bytes = readFileSync(file);
  const { seconds: loadSeconds, value: predictEach } = await timeOnce(async () => {
    const predict = await open(bytes);
    await predict(rows.slice(0, 1));
    return predict;
  });
  const { seconds, value: predicted } = await measure(() => predictEach(rows), { budget });
  return {
    fileBytes: bytes.length,
    loadSeconds,
    rowSeconds: seconds / rows.length,
    addedBytes: memoryAdded(),
    score: score(task, test.y.subarray(0, rows.length), predicted),
  };
}

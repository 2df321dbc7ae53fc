// onnxruntime-web on its Wasm backend, with one thread. A new session starts the runtime, as a first `load` does ours.
import { serveJob } from '../kit/job.js';
import { importPeer, peerVersion } from '../kit/npm.js';
import { timeServing } from '../kit/serving.js';

await serveJob(async (job) => {
  const { env, InferenceSession, Tensor } = await importPeer('onnxruntime-web');
  env.wasm.numThreads = 1;
  const figures = await timeServing(job, async (bytes) => {
    const session = await InferenceSession.create(bytes);
    const [[input], [output]] = [session.inputNames, session.outputNames];
    return async (rows) => {
      const predicted = [];
      for (const row of rows) {
        const cells = new Float32Array(Object.values(row));
        const outputs = await session.run({ [input]: new Tensor(cells, [1, cells.length]) }, [output]);
        predicted.push(Number(outputs[output].data[0]));
      }
      return predicted;
    };
  });
  return { ...figures, version: peerVersion('onnxruntime-web') };
});

// Applies an exported pathlearn model. pathlearn.d.ts documents it.

import { CASE, STRUCT_SIZE } from "./library.js";
import { Session } from "./session.js";
import { Stream } from "./stream.js";

export { PathlearnError } from "./library.js";

// PATHLEARN_TIMES and PATHLEARN_GAPS together.
const ANY_CASE = 3;

let ownModule;

export async function load(blob, { wasm } = {}) {
  const module = wasm ? await WebAssembly.compile(await bytesOf(wasm)) : (ownModule ??= await compileOwn());
  return new Model(module, await bytesOf(blob));
}

async function compileOwn() {
  const bytes = await bytesOf(new URL("./pathlearn.wasm", import.meta.url)).catch((cause) => {
    throw new Error("pathlearn: cannot read pathlearn.wasm; README.md says how to build it", { cause });
  });
  return WebAssembly.compile(bytes);
}

/** A copy, so that the caller may reuse its own. */
async function bytesOf(source) {
  if (ArrayBuffer.isView(source)) return new Uint8Array(source.buffer, source.byteOffset, source.byteLength).slice();
  if (source instanceof ArrayBuffer) return new Uint8Array(source).slice();
  if (source?.ok === false) throw new Error(`pathlearn: cannot fetch ${source.url} (${source.status})`);
  if (source?.arrayBuffer) return new Uint8Array(await source.arrayBuffer());
  if (!globalThis.process?.versions?.node || /^(https?|data|blob):/.test(source)) return bytesOf(await fetch(source));
  const { readFile } = await import(/* webpackIgnore: true */ /* @vite-ignore */ "node:fs/promises");
  return readFile(source);
}

class Model {
  #module;
  #blob;
  #session;

  constructor(module, blob) {
    this.#module = module;
    this.#blob = blob;
    const { task, channels, covariates, targets, info } = (this.#session = new Session(module, blob));
    const inSeconds = info.windowSeconds ? { seconds: info.windowSeconds } : null;
    const window = info.windowRows ? { rows: info.windowRows } : inSeconds;
    Object.assign(this, structuredClone({ task, channels, covariates, targets, window }));
    Object.assign(this, {
      hasTimes: info.hasTimes === 1,
      timeUnit: info.timeUnit || null,
      spacing: info.spacing || null,
    });
  }

  predict({ values, times, covariates, timeUnit, timeScale, coverage }) {
    const session = this.#session;
    const { library, model } = session;
    const channels = session.byChannel(values);
    const rows = channels[0]?.length;
    if (rows === undefined || [...channels, times ?? channels[0]].some((column) => column?.length !== rows)) {
      throw new TypeError("pathlearn: give a list of values for each channel, all as long as each other and the times");
    }
    const top = library.top;
    try {
      const table = library.take(8 * rows * channels.length);
      channels.forEach((channel, at) => library.store(table + 8 * rows * at, channel));
      const given = library.write(CASE, {
        rows,
        values: table,
        times: times && library.copy(times),
        covariates: session.copyCovariates(covariates),
        timeUnit,
        timeScale,
      });
      const size = session.size((result) => library.calls.pathlearn_memory(model, rows, ANY_CASE, result));
      const answer = library.take(STRUCT_SIZE);
      library.check(library.calls.pathlearn_predict(model, given, library.take(size), size, answer));
      return session.answer(answer, coverage);
    } finally {
      library.top = top;
    }
  }

  stream(options = {}) {
    return new Stream(new Session(this.#module, this.#blob), options);
  }
}

// Does jobs with the C library on some machine, or with the JavaScript package. A job is a blob to open, or a case.

import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";

import * as support from "./support.js";
const { HOST, STRICT, SYSTEM_LIBRARIES, VALGRIND, buildFirmware, inRoot, library, run, scratch, words } = support;

const SOURCE = inRoot("tests/devices/driver.c");

/** The name of each status, by its code. */
export const STATUSES = readFileSync(inRoot("crates/pathlearn-c/include/pathlearn.h"), "utf8")
  .match(/enum pathlearn_status[^{]*\{([^}]*)\}/)[1]
  .match(/(?<=PATHLEARN_)\w+/g);

function compile(compiler, name, folder) {
  run(compiler, ["-std=c99", ...STRICT, SOURCE, library(folder), ...SYSTEM_LIBRARIES, "-o", name]);
  return `./${name}`;
}

/** Each builds the driver, and returns the command that runs it. */
const MACHINES = {
  host: () => [compile("cc", "host", HOST)],
  valgrind: () => [...VALGRIND, compile("cc", "checked", HOST)],
  avx2: () => [...words("qemu-x86_64 -cpu max,-avx512f"), compile("cc", "avx2", HOST)],
  "arm-64": () => [
    ...words("qemu-aarch64 -L /usr/aarch64-linux-gnu"),
    compile("aarch64-linux-gnu-gcc", "arm", "arm-64"),
  ],
  "cortex-m4": (parts) => buildFirmware(`${parts}.elf`, [SOURCE], parts),
};
const built = {};

function encode(job) {
  const numbers = (...all) => Buffer.from(Float64Array.from(all.flat()).buffer);
  if (job.blob) return Buffer.concat([numbers(0, job.blob.length), job.blob]);
  const { stream, values, times = [], levels = [], timeUnit = 0, timeScale = 0 } = job;
  const lists = [values.flat(), times, levels].flatMap((list) => [list.length, ...list]);
  const options = [stream?.window ?? 0, stream?.stride ?? 0, Number(stream?.changes ?? 0), timeUnit, timeScale];
  return numbers(stream ? 2 : 1, options, values[0].length, lists);
}

async function inJavaScript(jobs) {
  const { load, PathlearnError } = await import(join(process.env.PATHLEARN_JS, "pathlearn.js"));
  let model;
  const perform = async ({ blob, stream: options, ...given }) => {
    if (blob) return void (model = await load(blob));
    if (!options) return model.predict(given);
    const { values, times, ...context } = given;
    const stream = model.stream({ ...context, ...options, hasTimes: Boolean(times) });
    const sample = (row) => values.map((channel) => channel[row]);
    const events = values[0].flatMap((_, row) => stream.push(sample(row), times?.[row]));
    return { events: [...events, ...stream.finish()] };
  };
  const results = [];
  for (const job of jobs) {
    try {
      results.push({ status: 0, ...(await perform(job)) });
    } catch (error) {
      if (!(error instanceof PathlearnError)) throw error;
      results.push({ status: error.status });
    }
  }
  return results;
}

/** The result of each job, with its status by name. `parts` are those of the firmware's library. */
export async function perform(machine, jobs, parts = "full") {
  let results;
  if (machine === "js") {
    results = await inJavaScript(jobs);
  } else {
    const [program, ...args] = (built[machine === "cortex-m4" ? parts : machine] ??= MACHINES[machine](parts));
    writeFileSync(join(scratch, "jobs.bin"), Buffer.concat(jobs.map(encode)));
    results = run(program, args).trim().split("\n").map(JSON.parse);
  }
  return results.map((result) => ({ ...result, status: STATUSES[result.status] }));
}

// The C library on this machine: from C++, static and shared, under valgrind, on damaged blobs, and as exported.

import assert from "node:assert/strict";
import { appendFileSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";

import xxhash from "xxhash-wasm";

import { STATUSES, perform } from "./driver.js";
import { SCENARIOS, prepare, random, times, writeCsv } from "./scenarios.js";
import * as support from "./support.js";
const { HOST, STRICT, SYSTEM_LIBRARIES, TUESDAY, VALGRIND, attempt, inRoot, library, pathlearn, run, scratch } =
  support;

const walk = support.fitWalk("walk", "--effort 0.1");
pathlearn(`export ${walk} --to c`);

test("it refuses wrong calls from C++, as a static and as a shared library, and never allocates", () => {
  run("cc", ["-std=c99", ...STRICT, "-c", "walk-c/model.c"]);
  const common = ["-std=c++11", ...STRICT, "-Iwalk-c", inRoot("tests/devices/api.cpp"), "model.o"];
  const wrapped = ["-DWRAPPED", "-Wl,--wrap=malloc,--wrap=calloc,--wrap=realloc,--wrap=posix_memalign"];
  run("c++", [...common, ...wrapped, library(HOST), ...SYSTEM_LIBRARIES, "-o", "static"]);
  run(VALGRIND[0], [...VALGRIND.slice(1), "./static"]);
  const folder = dirname(library(HOST));
  run("c++", [...common, `-L${folder}`, `-Wl,-rpath,${folder}`, "-lpathlearn", "-o", "shared"]);
  assert.match(run("ldd", ["shared"]), /libpathlearn\.so/);
  run("./shared", []);
});

const { h32Raw } = await xxhash();

/** A blob with a few bytes changed, and its checksum made right again so that the checks behind that are reached. */
function damaged(blob) {
  const copy = Buffer.from(blob);
  const pick = (count) => Math.floor(count * random());
  for (let changes = 1 + pick(2); changes > 0; changes--) {
    // Most counts and settings lie near an end.
    const near = pick(Math.min(1500, blob.length - 24));
    const at = [16 + near, blob.length - 8 - near, 16 + pick(blob.length - 24)][pick(3)];
    const extreme = [0, -1, 1e-320, 1e-300, 1e300, Infinity, NaN][pick(7)];
    [
      () => (copy[at] ^= 1 << pick(8)),
      () => copy.writeUInt32LE([0, 1, 2, 65536, 2 ** 31, 2 ** 32 - 1][pick(6)], at - (at % 4)),
      () => copy.writeDoubleLE(extreme, at - (at % 8)),
    ][pick(3)]();
  }
  copy.writeUInt32LE(h32Raw(copy.subarray(16), 0), 12);
  return copy;
}

for (const name of Object.keys(SCENARIOS)) {
  test(`damage to ${name} is refused or does no harm`, async () => {
    const { blob, cases } = prepare(name);
    const short = (given) => ({
      ...given,
      values: given.values.map((it) => it.slice(0, 140)),
      times: given.times?.slice(0, 140),
    });
    const trial = (at) =>
      [{ blob: damaged(blob) }, cases[at % cases.length]].map((job) => (job.stream ? short(job) : job));
    const cut = times(4, (at) => ({ blob: blob.subarray(0, [0, 9, 16, blob.length - 1][at]) }));
    const checked = await perform("valgrind", [...cut, { blob }, cases[0], ...times(12, trial).flat()]);
    assert.deepEqual(
      checked.slice(0, 6).map(({ status }) => status),
      ["NOT_A_BLOB", "CUT_SHORT", "CUT_SHORT", "CUT_SHORT", "OK", "OK"],
    );
    const results = [
      ...checked,
      ...(await perform("host", times(Number(process.env.PATHLEARN_TRIALS ?? 400), trial).flat())),
    ];
    const statuses = results.flatMap(({ status, events = [] }) => [
      status,
      ...events.map((event) => STATUSES[event.status]),
    ]);
    assert.ok(statuses.includes("DAMAGED") && !statuses.includes("DEFECT"));
  });
}

test("an exported folder builds its library from source, and its examples give the command's answers", () => {
  const make = (folder, ...rest) => run("make", ["--silent", "-C", folder, "run", ...rest]);
  assert.deepEqual(support.changesInC(make("walk-c", `CSV=${TUESDAY}`)), support.changesOnTuesday(walk));
  assert.match(make("walk-c"), /familiarity/);

  const { model, folder, cases } = prepare("several labels with covariates");
  const file = join(scratch, writeCsv("patients.csv", cases));
  const printed = make(folder, `CSV=${file}`, `HOST_LIBRARY=${library(HOST)}`);
  assert.deepEqual(
    [...printed.matchAll(/^(\d): (\w+) \S+ (\w+)/gm)].map((line) => line.slice(1)),
    support
      .parseCsv(pathlearn(`predict ${model}`, file))
      .map((row) => [row.id, row.prediction_state, row.prediction_risk]),
  );
});

test("a second export keeps edited examples, and none goes into a folder with other files", () => {
  appendFileSync(join(scratch, "walk-c/samples.c"), "// mine\n");
  writeFileSync(join(scratch, "walk-c/model.c"), "");
  pathlearn(`export ${walk} --to c`);
  assert.match(readFileSync(join(scratch, "walk-c/samples.c"), "utf8"), /mine/);
  assert.match(readFileSync(join(scratch, "walk-c/model.c"), "utf8"), /model_blob/);
  assert.match(attempt(process.env.PATHLEARN, ["export", walk, "--to", "c", "-o", "."]).stderr, /name another/);
});

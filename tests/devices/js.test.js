// The JavaScript package in Node: its size, its refusals, and its example.

import assert from "node:assert/strict";
import { readFileSync, readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { prepare, times, writeCsv } from "./scenarios.js";
import * as support from "./support.js";
const { TUESDAY, pathlearn, run, scratch } = support;

const inPackage = (file) => join(process.env.PATHLEARN_JS, file);
const { load, PathlearnError } = await import(inPackage("pathlearn.js"));
const { readCases } = await import(inPackage("example/csv.js"));

const walk = support.fitWalk("walk", "--effort 0.1");
pathlearn(`export ${walk} --to js`);
const model = await load(join(scratch, "walk-js/model.blob"));
const wave = times(50, Math.sin);

test("the module and its scripts are under 150 KB, and uses SIMD", (context) => {
  const files = readdirSync(inPackage("")).filter((file) => /\.(js|wasm)$/.test(file));
  const size = files.reduce((sum, file) => sum + statSync(inPackage(file)).size, 0);
  context.diagnostic(`${size} bytes`);
  assert.ok(files.includes("pathlearn.wasm") && size < 150e3, `${size} bytes`);
  const F32X4_SQRT = Buffer.from([0xfd, 0xe3, 0x01]);
  assert.ok(readFileSync(inPackage("pathlearn.wasm")).includes(F32X4_SQRT));
});

test("a model describes itself", () => {
  const { spacing, ...rest } = model;
  assert.ok(Math.abs(spacing - 0.05) < 1e-9);
  assert.deepEqual(rest, {
    task: "classification",
    channels: ["x", "y", "z"],
    covariates: [],
    targets: [{ name: "target", classes: ["rest", "run", "stairs", "walk"] }],
    window: { seconds: 2.5 },
    hasTimes: true,
    timeUnit: 1,
  });
});

test("channels come by name or in order, in any kind of list, and null is a gap", () => {
  const gappy = (gap) => wave.map((value, at) => (at === 9 ? gap : 2 * value));
  assert.deepEqual(
    model.predict({ values: { z: gappy(null), y: wave, other: [], x: wave } }),
    model.predict({ values: [Float64Array.from(wave), wave, gappy(NaN)] }),
  );
});

test("wrong input is refused in words, and does no lasting harm", async () => {
  const values = [wave, wave, wave];
  const before = model.predict({ values });
  assert.throws(() => model.predict({ values: { x: wave } }), /the channel "y" is missing/);
  assert.throws(() => model.predict({ values: [wave] }), /has 3 channels, and 1 were given/);
  assert.throws(() => model.predict({ values, times: [0] }), /as long as/);
  assert.throws(() => model.predict({ values: [["1"], [1], [1]] }), /"1" is not a number/);
  assert.throws(() => model.predict({ values, times: times(50, (row) => 50 * row) }), /give timeUnit or timeScale/);
  assert.throws(() => model.predict({ values, coverage: 2 }), PathlearnError);
  assert.throws(() => model.stream({ window: -1 }), /-1 is not a count/);
  assert.throws(() => model.stream().push([0, 0, 0], 5), /hasTimes/);
  await assert.rejects(load(join(scratch, walk)), /this is not a blob/);
  assert.deepEqual(model.predict({ values }), before);
});

test("the example reads a table as people save it, or says what is wrong", () => {
  const clean = "id,time_s,x,y,z\na,0,1.5,2,3\na,0.5,4,,6\n";
  const saved = [
    '\uFEFF"ID";"Time (s)";X;Y;Z;note\r\n\r\na;0,5;4;NA;6;"so; ""then"""\r\n;;;;;\r\na;0;1,5;2;3;',
    "z\ty\tx\ttime_s\tid\n3\t2\t1.5\t0\ta\n6\t\t4\t0.5\ta",
    "id, date, x, y, z\na, 1970-01-01 00:00:00, 1.5, 2, 3\na, 1970-01-01T01:00:00.5+01:00, 4, , 6",
  ];
  const read = (text) => readCases(model, text).map(({ hasDates, ...rest }) => rest);
  for (const text of saved) assert.deepEqual(read(text), read(clean));
  assert.throws(() => read(clean.replace("1.5", "one")), /line 2: "one" is not a number/);
  assert.throws(() => read(clean.replace(",z", ",w")), /no column "z"/);
  assert.throws(() => read(`A title\n${clean}`), /line 2 has 5 cells, and the header has 1/);
});

test("an exported folder builds its module from source, and its example gives the command's answers", () => {
  const build = ["--silent", "-C", "walk-js/source/crates/pathlearn-c", "wasm", `OUT=${scratch}/walk-js`];
  run("make", build, { env: support.withRust("PATHLEARN_RUST_FOR_WASM") });
  const example = (...args) => run("node", ["walk-js/example/predict.js", ...args]);
  assert.deepEqual(support.changesInNode(example(TUESDAY)), support.changesOnTuesday(walk));

  const { model, folder, cases } = prepare("a classifier of regular cases");
  const file = writeCsv("gestures.csv", cases.slice(0, 9));
  const predictions = (rows) => rows.map(({ id, prediction }) => [id, prediction]);
  assert.deepEqual(
    predictions(support.parseCsv(example(file, `${folder}/model.blob`), "\t")),
    predictions(support.parseCsv(pathlearn(`predict ${model} ${file}`))),
  );
});

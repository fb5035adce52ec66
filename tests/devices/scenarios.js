// Made-up training sets for every kind of exported model, each with new cases of every form.
//
// A case is as the JavaScript package takes it. In training it also has `truth`, by column. `stream` makes it a
// recording, and `refused` names the status of one that must get no answer.

import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";

import { pathlearn, scratch } from "./support.js";

let state = 1;
export const random = () => (state = (48271 * state) % 2147483647) / 2147483647;
const noise = (size) => size * (random() + random() + random() - 1.5);
export const times = (count, make) => Array.from({ length: count }, (_, at) => make(at));

const waves = (channels, stamps, pace, size = 1) => {
  const phase = 6 * random();
  return times(channels, (channel) => stamps.map((at) => size * Math.sin(pace * at + phase + channel) + noise(0.9)));
};
const rows = (count) => times(count, (at) => at);
const uneven = (count, step) => rows(count).map((at) => Number(((at + 0.8 * random()) * step).toFixed(5)));
const withGaps = (given) => {
  const thinned = (channel) => channel.map((value, at) => (at > 0 && random() < 0.1 ? NaN : value));
  return { ...given, values: given.values.map(thinned) };
};
const mapRows = (given, change) => ({
  ...given,
  times: given.times && change(given.times),
  values: given.values.map(change),
});
const withoutTimes = (given) => ({ ...given, times: undefined });
const inMilliseconds = (given) => ({ ...given, times: given.times.map((time) => 1000 * time), timeUnit: 0.001 });

const gesture = (kind, count = 40) => ({
  values: waves(3, rows(count), 0.3 + 0.06 * kind),
  truth: { label: ["tap", "shake", "flip"][kind % 3] },
});

function batch(at, count = 30 + (at % 20)) {
  const [stamps, level] = [uneven(count, 0.02), 4 * random()];
  const values = waves(2, stamps, 20, 0.3).map((channel) => channel.map((value) => value + level));
  return { times: stamps, timeUnit: 1, values, truth: { target: (level > 2 ? 30 : 10) + noise(1) } };
}

function spectrum(places = times(60, (at) => 1700 - 10 * at)) {
  const [fat, slope] = [random(), random()];
  const at = (place) => fat * Math.exp(-(((place - 1400) / 80) ** 2)) + (slope * place) / 1000 + noise(0.01);
  return { times: places, values: [places.map(at)], truth: { target: 40 * fat + noise(1) } };
}

function patient(at, site = ["north", "south", "west"][at % 3]) {
  const [age, kind] = [Math.round(20 + 60 * random()), at % 2];
  const truth = {
    state: kind ? "ill" : "well",
    risk: age > 50 ? "high" : "low",
    stay: age / 9 + kind + noise(2),
    cost: age,
  };
  return { values: waves(2, rows(20 + (at % 7)), 0.4 + 0.2 * kind), covariates: { age, site }, truth };
}
const patients = (columns) => ({
  training: () =>
    times(90, patient).map((it) => ({
      ...it,
      truth: Object.fromEntries(columns.map((name) => [name, it.truth[name]])),
    })),
  cases: () => [
    patient(0),
    patient(1, " SOUTH"),
    patient(2, "east"),
    { ...patient(3), covariates: { age: null, site: "west" } },
  ],
});

const tone = (kind) => ({ values: waves(1, rows(2048), 1.9 + 0.1 * kind, 0.5), truth: { label: `tone${kind}` } });

/** Stretches of three activities in turn. With a `step` they have times, in seconds. */
function recording(stretches, length, step) {
  const parts = times(stretches, (at) => waves(3, rows(length), 0.2 + 0.25 * (at % 3)));
  const label = times(stretches * length, (row) => ["rest", "walk", "run"][Math.floor(row / length) % 3]);
  const stamps = step && rows(label.length).map((row) => Number((100 + row * step).toFixed(4)));
  const values = times(3, (channel) => parts.flatMap((part) => part[channel]));
  return { values, times: stamps, timeUnit: step && 1, truth: { label } };
}
const dying = (given, from, to, dead) => {
  const values = given.values.map((channel) => channel.map((value, row) => (from <= row && row < to ? dead : value)));
  return { ...given, values };
};
const withOutage = (given, row) => ({ ...given, times: given.times.map((time, at) => (at < row ? time : time + 64)) });
const streams = (...recordings) =>
  recordings.flatMap((given) => [false, true].map((changes) => ({ ...given, stream: { changes } })));

export const SCENARIOS = {
  "a classifier of regular cases": {
    options: "--effort 0.1 --coverage 0.9",
    training: () => times(60, (at) => gesture(at % 3)),
    cases: () => [
      ...times(6, (at) => gesture(at / 2)),
      withGaps(gesture(1)),
      gesture(2, 25),
      gesture(0, 200),
      { ...gesture(1), times: rows(40).map((row) => 7 + row / 8), timeUnit: 1 },
      withGaps({ ...gesture(2), times: uneven(40, 0.5) }),
      { ...gesture(1, 30), times: uneven(30, 3) },
      { values: waves(3, rows(40), 2, 30) },
      { ...dying(gesture(0), 0, 40, NaN), refused: "EMPTY" },
    ],
  },
  "a regressor of stamped cases": {
    options: "--effort 0.1 --coverage 0.8",
    training: () => times(200, (at) => batch(at)),
    cases: () => [
      ...times(4, (at) => batch(at)),
      withGaps(batch(1)),
      inMilliseconds(batch(2)),
      { ...withoutTimes(batch(3)), timeUnit: undefined },
      mapRows(batch(4), (column) => [...column.slice(0, 9), ...column.slice(8)]),
      { ...inMilliseconds(batch(5)), timeUnit: undefined, timeScale: 0.001 },
      { ...inMilliseconds(batch(6)), timeUnit: undefined, refused: "OTHER_PACE" },
    ],
  },
  "a regressor of spectra": {
    options: "--effort 0.1",
    training: () => times(60, () => spectrum()),
    cases: () => [
      spectrum(),
      withoutTimes(spectrum()),
      withGaps(spectrum()),
      mapRows(spectrum(), (column) => column.slice(3).reverse()),
      spectrum(times(85, (at) => 1703 - 7 * at)),
      { ...mapRows(spectrum(), (column) => column.slice(20)), refused: "OFF_AXIS" },
    ],
  },
  "several labels with covariates": {
    options: "--effort 0.1 --label state,risk --static age,site --coverage 0.9",
    ...patients(["state", "risk"]),
  },
  "several targets with covariates": {
    options: "--effort 0.1 --target stay,cost --static age,site --coverage 0.9",
    ...patients(["stay", "cost"]),
  },
  "a classifier of sound": {
    options: "--effort 0.1",
    training: () => times(24, (at) => tone(at % 3)),
    cases: () => [tone(0.5), tone(2), withGaps(tone(1))],
  },
  "a detector": {
    options: "--effort 0.1 --task novelty --window 32 --stride 16",
    training: () => [{ ...recording(1, 2000), truth: {} }],
    cases: () => [gesture(0, 32), withGaps(gesture(9, 32)), ...streams(recording(2, 100))],
  },
  "windows of a duration": {
    options: "--effort 0.1 --window 2s --stride 1s",
    training: () => [recording(12, 200, 0.0625)],
    cases: () => [
      ...streams(withOutage(withGaps(dying(recording(3, 110, 0.0625), 200, 270, 0)), 150)),
      ...streams(inMilliseconds(dying(recording(2, 100, 0.0625), 60, 140, NaN))),
      { ...recording(1, 100, 0.0625), refused: "UNCUT" },
    ],
  },
  "a small model of windows of rows": {
    options: "--max-size 32KB --window 128 --stride 64",
    training: () => [recording(18, 512, 0.02)],
    cases: () => [
      gesture(1.5, 128),
      ...streams(recording(3, 300), withGaps(recording(2, 200)), withOutage(recording(2, 300, 0.02), 200)),
      { ...recording(1, 200), stream: { window: 128, stride: 25 } },
    ],
  },
};

/** Writes cases as a long table. They all have the columns of the first. */
export function writeCsv(name, cases, withTruth = false) {
  const cell = (value) => (Number.isNaN(value) ? "" : (value ?? ""));
  const rowsOf = ({ values, times, timeUnit, covariates, truth }, id) =>
    values[0].map((_, row) => ({
      id,
      ...(times && { [{ 1: "time_s", 0.001: "time_ms" }[timeUnit] ?? "time"]: times[row] }),
      ...Object.fromEntries(values.map((channel, at) => ["xyz"[at], channel[row]])),
      ...covariates,
      ...(withTruth &&
        Object.fromEntries(Object.entries(truth).map(([name, it]) => [name, Array.isArray(it) ? it[row] : it]))),
    }));
  const table = cases.flatMap(rowsOf);
  const lines = [Object.keys(table[0]), ...table.map((row) => Object.values(row).map(cell))];
  writeFileSync(join(scratch, name), lines.join("\n") + "\n");
  return name;
}

/** Fits a scenario's model, and exports it for C. Its cases also get their covariates as the numbers of `levels`. */
export function prepare(name) {
  state = 1;
  const { options, training, cases } = SCENARIOS[name];
  const folder = name.replaceAll(" ", "-");
  const model = `${folder}.safetensors`;
  pathlearn(`fit ${writeCsv("training.csv", training(), true)} ${options} -o ${model}`);
  pathlearn(`export ${model} --to c -o ${folder}`);
  const read = (file) => readFileSync(join(scratch, folder, file));
  const levels = ({ age, site }) => {
    const level = ["north", "south", "west"].indexOf(site.trim().toLowerCase());
    return [age ?? NaN, level < 0 ? NaN : level];
  };
  return {
    model,
    folder,
    blob: read("model.blob"),
    parts: /PARTS = (\w+)/.exec(read("model.mk"))[1],
    cases: cases().map((given) => ({ ...given, levels: given.covariates && levels(given.covariates) })),
  };
}

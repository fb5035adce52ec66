// Every library, on every machine, gives the command's answers: the same classes, and probabilities within 0.001.

import assert from "node:assert/strict";
import { test } from "node:test";

import { perform } from "./driver.js";
import { SCENARIOS, prepare, writeCsv } from "./scenarios.js";
import { attempt, parseCsv, words } from "./support.js";

const TOLERANCE = 0.001;

/** The command's rows for one case or recording, or null if it refuses it. */
function byCommand(model, given) {
  const { stream, timeScale } = given;
  const flags = { "--window": stream?.window, "--stride": stream?.stride, "--time-scale": timeScale };
  const options = Object.entries(flags).flatMap(([flag, value]) => (value ? [flag, value] : []));
  const task = stream ? `stream ${stream.changes ? "--changes" : ""}` : "predict";
  const { status, stdout, stderr } = attempt(process.env.PATHLEARN, [
    ...words(task),
    model,
    writeCsv("new.csv", [given]),
    ...options,
  ]);
  if (given.refused && status !== 0) return null;
  assert.equal(status, 0, stderr);
  return parseCsv(stdout);
}

/** An answer in the command's columns. */
function columns({ targets, familiarity }) {
  const row = { familiarity };
  for (const { name, prediction, probabilities = {}, novelty, interval = [], set } of targets) {
    const of = targets.length > 1 ? `_${name}` : "";
    Object.assign(row, { [`prediction${of}`]: prediction, novelty, [`set${of}`]: set?.slice().sort().join("|") });
    [row[`lower${of}`], row[`upper${of}`]] = interval;
    for (const [label, probability] of Object.entries(probabilities)) row[`p${of}_${label}`] = probability;
  }
  return row;
}

/** A library's result as the command's rows. */
function asRows(result, { stream }) {
  if (!stream) return [columns(result)];
  const events = result.events.filter(({ kind }) => (kind === "change") === Boolean(stream.changes));
  return events.map((event) => (event.kind === "window" ? { time: event.time, ...columns(event) } : event));
}

function assertAgree(found, expected, where) {
  for (const [column, cell] of Object.entries(expected).filter(([column]) => column !== "id")) {
    const value = found[column] ?? "";
    const message = `${where}, ${column}: ${value}, and the command gives ${cell}`;
    if (typeof value === "number" && cell !== "") {
      const tolerance = ["time", "start"].includes(column) ? 1e-12 : TOLERANCE;
      assert.ok(Math.abs(value - cell) <= tolerance * Math.max(1, Math.abs(cell)), message);
    } else {
      assert.equal(value, column.startsWith("set") ? cell.split("|").sort().join("|") : cell, message);
    }
  }
}

for (const name of Object.keys(SCENARIOS)) {
  test(name, async (context) => {
    const { model, blob, parts, cases } = prepare(name);
    // The command cuts a recording for itself.
    const expected = cases.map((given) => (given.refused === "UNCUT" ? null : byCommand(model, given)));
    for (const machine of words(process.env.PATHLEARN_MACHINES)) {
      await context.test(`on ${machine}`, async () => {
        const [opened, ...results] = await perform(machine, [{ blob }, ...cases], parts);
        assert.equal(opened.status, "OK");
        cases.forEach((given, at) => {
          assert.equal(results[at].status, given.refused ?? "OK", `case ${at}`);
          if (given.refused) return assert.equal(expected[at], null, `the command answers case ${at}`);
          const rows = asRows(results[at], given);
          assert.ok(rows.length > 0 && rows.length === expected[at].length, `case ${at} has ${rows.length} rows`);
          rows.forEach((row, number) => assertAgree(row, expected[at][number], `case ${at}, row ${number}`));
        });
      });
    }
  });
}

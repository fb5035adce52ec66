// What the tests of the libraries share: programs, folders and compilers.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { machine, tmpdir, type } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

export const inRoot = (path) => fileURLToPath(new URL(`../../${path}`, import.meta.url));

/** It lies outside the checkout, and goes when the process ends. */
export const scratch = mkdtempSync(join(tmpdir(), "pathlearn-"));
process.on("exit", () => rmSync(scratch, { recursive: true, force: true }));

/** Runs a program in the scratch folder. */
export function attempt(program, args, options = {}) {
  const outcome = spawnSync(program, args, { cwd: scratch, encoding: "utf8", maxBuffer: 1 << 28, ...options });
  assert.ifError(outcome.error);
  return outcome;
}

/** The same for one that must succeed. Returns what it printed. */
export function run(program, args, options) {
  const { status, stdout, stderr } = attempt(program, args, options);
  assert.equal(status, 0, `${program} ${args.join(" ")}\n${stdout.slice(-2000)}${stderr}`);
  return stdout;
}

export const words = (text) => text.split(" ").filter(Boolean);

/** The command, with some words and then any further arguments. */
export const pathlearn = (text, ...rest) => run(process.env.PATHLEARN, [...words(text), ...rest]);

/** Fits the walking example with these options, and returns the model's file. */
export function fitWalk(name, options, command = process.env.PATHLEARN) {
  const data = [inRoot("examples/walk/recordings"), "--labels", inRoot("examples/walk/intervals.csv")];
  const reading = words(`--name {subject}_{take} --group subject --window 2.5s ${options}`);
  run(command, ["fit", ...data, ...reading, "-o", `${name}.safetensors`]);
  return `${name}.safetensors`;
}

export const TUESDAY = inRoot("examples/walk/tuesday.csv");

/** The start and the label of each change in `tuesday.csv`, by the command. */
export function changesOnTuesday(model, command = process.env.PATHLEARN) {
  const rows = parseCsv(run(command, ["stream", model, TUESDAY, "--changes"]));
  assert.ok(rows.length >= 6);
  return rows.map(({ start, label }) => [Number(start), label]);
}

/** The same from what the C example prints. */
export function changesInC(printed) {
  const change = ([, start, label]) => [Number(start), label.replace("(unfamiliar)", "")];
  return [...printed.matchAll(/^from (\S+) on: (.*)$/gm)].map(change);
}

/** The same from what the Node example prints. */
export const changesInNode = (printed) => parseCsv(printed, "\t").map(({ start, label }) => [Number(start), label]);

/** An object for each row of a table without quotes. */
export function parseCsv(text, separator = ",") {
  const [header, ...rows] = text.split("\n").filter(Boolean);
  const names = header.split(separator);
  return rows.map((row) => Object.fromEntries(row.split(separator).map((cell, at) => [names[at], cell])));
}

/** The environment, with the variables of a toolchain that `cargo xtask devices` has put in `variable`. */
export function withRust(variable) {
  const pairs = process.env[variable].split("\n").filter(Boolean);
  return { ...process.env, ...Object.fromEntries(pairs.map((pair) => pair.split(/=(.*)/, 2))) };
}

export const library = (folder) => join(process.env.PATHLEARN_LIBRARIES, folder, "libpathlearn.a");
export const HOST = `lib/${type()}-${machine()}`;
export const STRICT = [...words("-O2 -g -Wall -Wextra -Werror -pedantic -I"), inRoot("crates/pathlearn-c/include")];
export const SYSTEM_LIBRARIES = words("-lm -lpthread -ldl");
export const CORTEX_M4 = words("-mcpu=cortex-m4 -mthumb -mfloat-abi=hard -mfpu=fpv4-sp-d16 -Wl,--gc-sections");
export const VALGRIND = words("valgrind --quiet --error-exitcode=99");

/** Builds C `sources` for the emulated board, and returns the command that runs them. */
export function buildFirmware(name, sources, parts) {
  const kit = (file) => inRoot(`crates/pathlearn-c/kit/cortex-m4/${file}`);
  const board = ["--specs=rdimon.specs", "-T", kit("board.ld"), kit("start.c")];
  const linked = [...sources, library(`lib/cortex-m4-${parts}`), "-lm"];
  run("arm-none-eabi-gcc", ["-std=c99", ...STRICT, ...CORTEX_M4, ...board, ...linked, "-o", name]);
  return words(`qemu-system-arm -machine mps2-an386 -display none -semihosting -kernel ${name}`);
}

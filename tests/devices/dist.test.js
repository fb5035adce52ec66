// Each file of the release, installed outside the checkout and run without Rust.

import assert from "node:assert/strict";
import { readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import * as support from "./support.js";
const { HOST, TUESDAY, changesInC, changesInNode, run, scratch, words } = support;

// An exported Makefile fails if it calls this.
process.env.CARGO = "false";

const find = (pattern) => readdirSync(process.env.PATHLEARN_DIST).find((name) => pattern.test(name));
const inDist = (pattern) => join(process.env.PATHLEARN_DIST, find(pattern));
function unpack(pattern) {
  run("tar", ["-xzf", inDist(pattern)]);
  return join(scratch, find(pattern).replace(".tar.gz", ""));
}

const command = join(unpack(/^pathlearn-\d.*\.tar\.gz$/), "pathlearn");
const model = support.fitWalk("walk", "--effort 0.1", command);
const expected = support.changesOnTuesday(model, command);
for (const form of ["c", "js"]) run(command, ["export", model, "--to", form, "-o", form]);

const make = (folder, goal) => changesInC(run("make", ["--silent", "-C", folder, goal, `CSV=${TUESDAY}`]));
const node = (folder, ...rest) => changesInNode(run("node", [`${folder}/example/predict.js`, TUESDAY, ...rest]));

test("the command's exports run as they are", () => {
  for (const found of [make("c", "run"), make("c", "qemu"), node("js")]) assert.deepEqual(found, expected);
});

test("the wheel predicts, and exports from Python and as a command", () => {
  run("python3", words("-m venv python"));
  run("python/bin/pip", ["install", "--quiet", inDist(/\.whl$/)]);
  const script = `import pathlearn, sys
model = pathlearn.load("${model}")
model.export("from-python", to="c")
print(*(segment.label for segment in model.timeline(sys.argv[1])[:3]))`;
  assert.equal(run("python/bin/python", ["-c", script, TUESDAY]), "rest walk stairs\n");
  run("python/bin/pathlearn", words(`export ${model} --to js -o from-wheel`));
  for (const found of [make("from-python", "run"), node("from-wheel")]) assert.deepEqual(found, expected);
});

test("the C library links as a shared one", () => {
  const folder = unpack(/^pathlearn-c-/);
  const linking = [`-I${folder}/include`, `-L${folder}/${HOST}`, `-Wl,-rpath,${folder}/${HOST}`, "-lpathlearn", "-lm"];
  run("cc", [...words("c/samples.c c/table.c c/model.c -o shared"), ...linking]);
  assert.deepEqual(changesInC(run("./shared", [TUESDAY])), expected);
});

test("the JavaScript package installs with npm", () => {
  writeFileSync(join(scratch, "package.json"), "{}");
  run("npm", [...words("install --silent --no-audit --offline"), inDist(/\.tgz$/)]);
  const script = `import { load } from "pathlearn-js"; console.log((await load("js/model.blob")).task)`;
  assert.equal(run("node", ["--input-type=module", "-e", script]), "classification\n");
  assert.deepEqual(node("node_modules/pathlearn-js", "js/model.blob"), expected);
});

// The library on a Cortex-M4: its limits for a model of 32 KB on 3 × 128 samples, and the exported firmware.
// PATHLEARN_MODEL may name another such model to measure.

import assert from "node:assert/strict";
import { test } from "node:test";

import { perform } from "./driver.js";
import { prepare } from "./scenarios.js";
import * as support from "./support.js";
const { CORTEX_M4, TUESDAY, buildFirmware, inRoot, library, pathlearn, run, words } = support;

const LIMITS = { code: 48 * 1024, ram: 24 * 1024, instructions: 3e6 };
const USES = { "a case": ["predict"], "a stream": ["stream_open", "stream_push", "stream_next", "stream_finish"] };

pathlearn("export --to c -o small", process.env.PATHLEARN_MODEL ?? prepare("a small model of windows of rows").model);

/** The bytes of flash that some functions take, with their tables and the compiler's routines that they call. */
function code(functions) {
  const kept = ["open", "name", "status_text", ...functions].flatMap((name) => ["-u", `pathlearn_${name}`]);
  const bare = words("--specs=nano.specs -nostartfiles -e pathlearn_open -o code.elf");
  run("arm-none-eabi-gcc", [...CORTEX_M4, ...bare, ...kept, library("lib/cortex-m4-lean")]);
  const [text, data, zeroed] = run("arm-none-eabi-size", ["code.elf"]).split("\n")[1].trim().split(/\s+/).map(Number);
  assert.equal(data + zeroed, 0, "the library has variables of its own");
  return text;
}

for (const [use, functions] of Object.entries(USES)) {
  test(`${use} stays within the limits`, (context) => {
    const sources = [inRoot("tests/devices/measure.c"), "small/model.c", "-Ismall"];
    const [qemu, ...args] = buildFirmware(
      "measure.elf",
      use === "a stream" ? ["-DSTREAM", ...sources] : sources,
      "lean",
    );
    const measured = { code: code(functions), ...JSON.parse(run(qemu, [...args, "-icount", "shift=0"])) };
    context.diagnostic(JSON.stringify(measured));
    for (const [what, limit] of Object.entries(LIMITS))
      assert.ok(measured[what] <= limit, `${what}: ${measured[what]}`);
  });
}

test("no allocator is linked", () => {
  const needed = run("arm-none-eabi-nm", ["-u", library("lib/cortex-m4-full")]).match(/(?<=U )\S+/g);
  assert.deepEqual(
    needed.filter((name) => !/^(__aeabi_|mem(cmp|cpy|move|set)$)/.test(name)),
    [],
  );
});

test("a library refuses a model that needs more parts than it has", async () => {
  const { blob, parts } = prepare("a detector");
  const [{ status }] = await perform("cortex-m4", [{ blob }], "medium");
  assert.deepEqual([parts, status], ["full", "LEFT_OUT"]);
});

test("an exported folder builds firmware from source, which gives the command's timeline", () => {
  const model = support.fitWalk("walk", "--effort 0.1");
  pathlearn(`export ${model} --to c -o firmware`);
  const env = support.withRust("PATHLEARN_RUST_FOR_CORTEX_M4");
  const printed = run("make", [...words("--silent -C firmware qemu"), `CSV=${TUESDAY}`], { env });
  assert.deepEqual(support.changesInC(printed), support.changesOnTuesday(model));
});

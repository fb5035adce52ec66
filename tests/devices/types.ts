// It is only compiled: the package's types allow its documented uses, and refuse wrong ones.

import { load, PathlearnError } from "../../crates/pathlearn-js/pathlearn.js";

const model = await load(new Uint8Array(8), { wasm: new URL("pathlearn.wasm", import.meta.url) });
const answer = model.predict({ values: { x: new Float32Array(9), y: [1, null] }, covariates: { site: "north" } });
export const probability: number | undefined = answer.probabilities?.walk;
export const status = (error: unknown) => error instanceof PathlearnError && error.status;

for (const event of model.stream({ window: { seconds: 2.5 }, changes: true }).push([0, 0, 1])) {
  if (event.kind === "window") event.familiarity satisfies number | null;
  // @ts-expect-error Only a change has a label.
  event.label;
}

// @ts-expect-error Each channel is a list.
model.predict({ values: [1, 2, 3] });

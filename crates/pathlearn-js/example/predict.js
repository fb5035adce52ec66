// node example/predict.js FILE.csv [MODEL.blob]

import { readFile } from "node:fs/promises";

import { load } from "../pathlearn.js";
import { readCases } from "./csv.js";
import { results } from "./results.js";

const [file, blob = new URL("../model.blob", import.meta.url)] = process.argv.slice(2);
try {
  const model = await load(blob);
  if (file) {
    const { columns, rows } = results(model, readCases(model, await readFile(file, "utf8")));
    for (const row of [columns, ...rows]) console.log(row.join("\t"));
  } else {
    console.log("Give a CSV file to predict its cases with this model:");
    console.dir({ ...model }, { depth: null });
  }
} catch (error) {
  console.error(error.message);
  process.exitCode = 1;
}

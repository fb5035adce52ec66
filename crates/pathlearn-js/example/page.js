// Loads the model beside the package, and shows its predictions for a dropped file.

import { load } from "../pathlearn.js";
import { readCases } from "./csv.js";
import { results } from "./results.js";

const MOST_SHOWN = 2000;

const [about, problem, status] = ["#model", "#error", "#status"].map((name) => document.querySelector(name));
const table = document.querySelector("table");
let model;

async function open(source) {
  model = await load(source);
  const { task, channels, covariates, targets, window } = model;
  const named = channels[0] === null ? `${channels.length} channels` : channels.join(", ");
  const inputs = [named, ...covariates.map(({ name }) => name)].join(", ");
  const outputs = targets.map(({ name, classes }) => classes?.join(", ") ?? name).join("; ");
  const windows = window ? `, in windows of ${window.rows ? `${window.rows} rows` : `${window.seconds} s`}` : "";
  about.textContent = `A ${task} model. It reads ${inputs}${windows}, and tells ${outputs}.`;
}

function addRow(tag, cells) {
  const cell = (text) => Object.assign(document.createElement(tag), { textContent: text });
  table.insertRow().append(...cells.map(cell));
}

async function predict(file) {
  if (!model) throw new Error("drop a model's blob first");
  const { columns, rows } = results(model, readCases(model, await file.text()));
  addRow("th", columns);
  rows.slice(0, MOST_SHOWN).forEach((row) => addRow("td", row));
  const shown = rows.length > MOST_SHOWN ? `the first ${MOST_SHOWN} of ${rows.length}` : rows.length;
  status.textContent = `${file.name}: ${shown} ${rows.length === 1 ? "result" : "results"}`;
}

/** A blob among the files is opened first. */
async function take(files) {
  const isBlob = (file) => /\.(blob|safetensors)$/i.test(file.name);
  const [blob, data] = [files.find(isBlob), files.find((file) => !isBlob(file))];
  await opening;
  table.replaceChildren();
  problem.textContent = status.textContent = "";
  for (const [file, use] of [
    [blob, open],
    [data, predict],
  ]) {
    try {
      if (file) await use(file);
    } catch (error) {
      problem.textContent = `${file.name}: ${error.message}`;
      return;
    }
  }
}

const opening = open("../model.blob").catch((error) => {
  about.textContent = `No model is loaded (${error.message}). Drop a blob from pathlearn export.`;
});
document.querySelector("input").addEventListener("change", ({ target }) => take([...target.files]));
document.addEventListener("dragover", (event) => event.preventDefault());
document.addEventListener("drop", (event) => {
  event.preventDefault();
  take([...event.dataTransfer.files]);
});

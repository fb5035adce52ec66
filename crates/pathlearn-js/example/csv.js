// Reads a model's cases from a CSV file. It knows far fewer forms than the command, whose `convert` writes one that it knows.

const SECONDS = { ns: 1e-9, us: 1e-6, ms: 1e-3, s: 1, sec: 1, seconds: 1, min: 60, h: 3600 };
const TIME = /^(?:t|time|timestamp|date|datetime|wavelength)(?:[_ ]*[([]?(ns|us|ms|s|sec|seconds|min|h)[)\]]?)?$/;
const NOT_CHANNELS = /^(?:id|label|class|target|group|subject|)$/;
const ISO_DATE = /^\d{4}-\d\d-\d\d(?:[T ]\d\d:\d\d(?::\d\d(?:\.\d+)?)?(Z|[+-]\d\d:\d\d)?)?$/;

const plain = (text) => text.trim().toLowerCase();

/** The rows that are not empty, each with its cells and the number of its line. */
function split(text, separator) {
  const cell = new RegExp(`(?: *"((?:[^"]|"")*)" *|([^${separator}\\r\\n]*))(${separator}|\\r\\n?|\\n|$)`, "gy");
  const rows = [{ line: 1, cells: [] }];
  for (const [, quoted, bare, end] of text.matchAll(cell)) {
    rows.at(-1).cells.push((quoted?.replaceAll('""', '"') ?? bare).trim());
    if (end !== separator) rows.push({ line: rows.length + 1, cells: [] });
  }
  return rows.filter(({ cells }) => cells.some((cell) => cell !== ""));
}

function number(cell, line, separator) {
  if (/^(?:|na|n\/a|nan|null|\?)$/i.test(cell)) return NaN;
  const value = Number(separator === "," ? cell : cell.replace(",", "."));
  if (Number.isNaN(value)) throw new Error(`line ${line}: "${cell}" is not a number`);
  return value;
}

function seconds(cell, line) {
  const date = ISO_DATE.exec(cell);
  if (!date) throw new Error(`line ${line}: "${cell}" is not a date such as 2024-03-31 14:05:00`);
  return Date.parse(cell.replace(" ", "T") + (date[1] || cell.length === 10 ? "" : "Z")) / 1000;
}

/** A long table has a column a channel, and perhaps `id` and `time`. A wide one has a row a case, and numbers for names. */
export function readCases(model, text) {
  const firstLine = text.trim().split(/[\r\n]/, 1)[0];
  const separator = ["\t", ";"].find((candidate) => firstLine.includes(candidate)) ?? ",";
  const [header, ...rows] = split(text.replace(/^\uFEFF/, ""), separator);
  if (rows.length === 0) throw new Error("the file has no rows below its header");
  const names = header.cells.map(plain);
  const uneven = rows.find(({ cells }) => cells.length !== names.length);
  if (uneven)
    throw new Error(`line ${uneven.line} has ${uneven.cells.length} cells, and the header has ${names.length}`);

  const find = (name) => {
    const column = header.cells.includes(name) ? header.cells.indexOf(name) : names.indexOf(plain(name));
    if (column < 0) throw new Error(`there is no column "${name}" in the header, which is the first line`);
    return column;
  };
  const value = ({ cells, line }, column) => number(cells[column], line, separator);
  const covariate = (row, { name, levels }) => [name, levels ? row.cells[find(name)] || null : value(row, find(name))];
  const covariates = (row) => Object.fromEntries(model.covariates.map((known) => covariate(row, known)));
  const [id, time] = [names.indexOf("id"), names.findIndex((name) => TIME.test(name))];
  const taken = [time, ...model.covariates.map(({ name }) => find(name))];
  const others = [...names.keys()].filter((column) => !taken.includes(column) && !NOT_CHANNELS.test(names[column]));

  const points = others.filter((column) => /^-?\d+(?:\.\d+)?$/.test(names[column]));
  if (model.channels.length === 1 && time < 0 && points.length > 1) {
    const times = points.map((column) => Number(names[column]));
    const ofRow = (row) => ({
      times,
      values: [points.map((column) => value(row, column))],
      covariates: covariates(row),
    });
    return rows.map((row, at) => ({ id: row.cells[id] ?? String(at), ...ofRow(row) }));
  }

  const channels = model.channels[0] === null ? others : model.channels.map(find);
  if (channels.length !== model.channels.length) {
    throw new Error(
      `the model has ${model.channels.length} channels, and the file ${channels.length} columns for them`,
    );
  }
  const hasDates = time >= 0 && ISO_DATE.test(rows[0].cells[time]);
  const timeUnit = hasDates ? 1 : SECONDS[TIME.exec(names[time] ?? "")?.[1]];
  const cases = new Map();
  for (const row of rows) {
    if (time >= 0) row.time = hasDates ? seconds(row.cells[time], row.line) : value(row, time);
    if (Number.isNaN(row.time)) throw new Error(`line ${row.line} has no time`);
    const name = row.cells[id] ?? "0";
    if (!cases.has(name)) cases.set(name, []);
    cases.get(name).push(row);
  }
  return [...cases].map(([name, own]) => {
    const isFalling = !model.window && own.every((row, at) => at === 0 || row.time <= own[at - 1].time);
    if (time >= 0 && !isFalling) own.sort((a, b) => a.time - b.time);
    const values = channels.map((column) => own.map((row) => value(row, column)));
    const times = time >= 0 ? own.map((row) => row.time) : undefined;
    return { id: name, values, times, timeUnit, covariates: covariates(own[0]), hasDates };
  });
}

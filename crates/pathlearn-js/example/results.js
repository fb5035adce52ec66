// Applies a model to some cases, and lays the answers out as a table.

const brief = (value) => (typeof value === "number" ? String(Number(value.toPrecision(4))) : value);

function cells(answer) {
  const row = {};
  for (const { name, prediction, probabilities, novelty, interval, set } of answer.targets) {
    const suffix = answer.targets.length > 1 ? ` of ${name}` : "";
    row[`prediction${suffix}`] = brief(prediction);
    if (probabilities) row[`probability${suffix}`] = probabilities[prediction].toFixed(3);
    if (novelty !== undefined) row.novelty = novelty.toFixed(2);
    if (interval) row[`interval${suffix}`] = interval.map(brief).join(" to ");
    if (set) row[`set${suffix}`] = set.join(", ");
  }
  const familiarity = answer.familiarity?.toFixed(3) ?? "";
  return { ...row, familiarity, note: answer.isFamiliar ? "" : "unlike the training data" };
}

function ofCase(model, given) {
  try {
    return [{ id: given.id, ...cells(model.predict(given)) }];
  } catch (error) {
    return [{ id: given.id, note: error.message }];
  }
}

/** A row for each change of the smoothed label, or for each window if the model has no single label. */
function ofRecording(model, { id, values, times, timeUnit, covariates, hasDates }) {
  const changes = model.task !== "regression" && model.targets.length === 1;
  const rows = values[0].length;
  const stream = model.stream({ changes, hasTimes: Boolean(times), timeUnit, covariates, mostRows: rows });
  const sample = (row) => values.map((channel) => channel[row]);
  const events = Array.from({ length: rows }, (_, row) => stream.push(sample(row), times?.[row])).flat();
  events.push(...stream.finish());
  const spell = (time) => (hasDates ? new Date(1000 * time).toISOString() : String(time));
  if (!events.some(({ kind }) => kind === "window")) {
    return [{ id, note: events[0]?.reason ?? "it is shorter than the model's window" }];
  }
  if (!changes) {
    const ofWindow = (event) => (event.kind === "window" ? cells(event) : { note: event.reason });
    return events.map((event) => ({ id, start: spell(event.start), end: spell(event.time), ...ofWindow(event) }));
  }
  const ofChange = ({ label }) => ({ label: label ?? "", note: label === null ? "unlike the training data" : "" });
  return events.filter(({ kind }) => kind === "change").map((it) => ({ id, start: spell(it.start), ...ofChange(it) }));
}

/** The names of the columns, and a list of cells for each row. */
export function results(model, cases) {
  const rows = cases.flatMap((given) => (model.window ? ofRecording : ofCase)(model, given));
  const names = new Set(rows.flatMap(Object.keys));
  names.delete("note");
  const columns = [...names, "note"];
  return { columns, rows: rows.map((row) => columns.map((column) => row[column] ?? "")) };
}

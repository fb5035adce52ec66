// Samples one at a time.

import { ANSWER_IN_EVENT, EVENT, OPTIONS, STRUCT_SIZE } from "./library.js";

// As in pathlearn.h.
const [WINDOW, UNSCORED] = [1, 2];

export class Stream {
  #session;
  #coverage;
  #hasTimes;
  #stream;
  #event;
  #sample;

  /** It has the session to itself, so all its memory goes when it does. */
  constructor(session, { window, stride, covariates, coverage, ...rest }) {
    const { library, model } = session;
    const options = library.write(OPTIONS, {
      ...rest,
      windowRows: window?.rows ?? (window?.seconds === undefined ? window : 0),
      windowSeconds: window?.seconds,
      strideRows: stride?.rows ?? (stride?.seconds === undefined ? stride : 0),
      strideSeconds: stride?.seconds,
      // The library reads 0 as the model's own cost, so none at all is the least number above that.
      changeCost: rest.changeCost === 0 ? Number.MIN_VALUE : rest.changeCost,
      covariates: session.copyCovariates(covariates),
      hasGaps: true,
    });
    const size = session.size((result) => library.calls.pathlearn_stream_memory(model, options, result));
    this.#session = session;
    this.#coverage = coverage;
    this.#hasTimes = Boolean(rest.hasTimes);
    this.#stream = library.take(STRUCT_SIZE);
    this.#event = library.take(STRUCT_SIZE);
    this.#sample = library.take(8 * session.channels.length);
    library.check(library.calls.pathlearn_stream_open(this.#stream, model, options, library.take(size), size));
  }

  push(values, time) {
    const { library } = this.#session;
    if (this.#hasTimes !== (time !== undefined)) {
      throw new TypeError("pathlearn: give each sample a time if the stream has hasTimes, and otherwise none");
    }
    library.store(this.#sample, this.#session.byChannel(values));
    const status = library.calls.pathlearn_stream_push(this.#stream, time, this.#sample);
    // A stream that was full goes on once its events are taken.
    const events = this.#events();
    library.check(status);
    return events;
  }

  finish() {
    const { library } = this.#session;
    library.check(library.calls.pathlearn_stream_finish(this.#stream));
    return this.#events();
  }

  #events() {
    const session = this.#session;
    const events = [];
    while (session.library.calls.pathlearn_stream_next(this.#stream, this.#event)) {
      const { kind, status, start, time, label } = session.library.read(EVENT, this.#event);
      if (kind === WINDOW) {
        events.push({ kind: "window", start, time, ...session.answer(this.#event + ANSWER_IN_EVENT, this.#coverage) });
      } else if (kind === UNSCORED) {
        events.push({ kind: "unscored", start, time, status, reason: session.library.statusText(status) });
      } else {
        events.push({ kind: "change", start, time, label: session.label(label) });
      }
    }
    return events;
  }
}

// One instance of the C library in WebAssembly: its memory, and the structs of pathlearn.h.

/** What the library refuses. `status` is the code that pathlearn.h names. */
export class PathlearnError extends Error {
  constructor(message, status) {
    super(message);
    this.name = "PathlearnError";
    this.status = status;
  }
}

/** Each field's type and offset in WebAssembly, where a pointer and a size have 32 bits. */
export const INFO = {
  windowRows: ["Uint32", 0],
  windowSeconds: ["Float64", 8],
  timeUnit: ["Float64", 16],
  spacing: ["Float64", 24],
  coverage: ["Float64", 32],
  channels: ["Uint32", 40],
  covariates: ["Uint32", 44],
  outputs: ["Uint32", 48],
  targets: ["Uint32", 52],
  task: ["Int32", 56],
  hasTimes: ["Uint8", 60],
};
export const CASE = {
  rows: ["Uint32", 0],
  values: ["Uint32", 4],
  times: ["Uint32", 8],
  covariates: ["Uint32", 12],
  timeUnit: ["Float64", 16],
  timeScale: ["Float64", 24],
};
export const ANSWER = {
  outputs: ["Uint32", 0],
  familiarity: ["Float64", 8],
  label: ["Int32", 16],
  isFamiliar: ["Uint8", 20],
};
export const OPTIONS = {
  windowRows: ["Uint32", 0],
  windowSeconds: ["Float64", 8],
  strideRows: ["Uint32", 16],
  strideSeconds: ["Float64", 24],
  timeUnit: ["Float64", 32],
  timeScale: ["Float64", 40],
  changeCost: ["Float64", 48],
  covariates: ["Uint32", 56],
  mostRows: ["Uint32", 60],
  hasTimes: ["Uint8", 64],
  hasGaps: ["Uint8", 65],
  changes: ["Uint8", 66],
};
export const EVENT = {
  kind: ["Int32", 0],
  status: ["Int32", 4],
  start: ["Float64", 8],
  time: ["Float64", 16],
  label: ["Int32", 24],
};
export const ANSWER_IN_EVENT = 32;
export const PAIR = { first: ["Uint32", 0], second: ["Uint32", 4] };
/** No struct of pathlearn.h is larger. */
export const STRUCT_SIZE = 2048;

const PAGE = 65536;

export class Library {
  #memory;
  /** Memory is handed out from here on. Set it back to free what was taken since. */
  top;

  constructor(module) {
    this.calls = new WebAssembly.Instance(module).exports;
    this.#memory = this.calls.memory;
    this.top = this.#memory.buffer.byteLength;
  }

  /** The address of so many further bytes. */
  take(size) {
    const address = this.top;
    const end = address + 8 * Math.ceil(size / 8);
    const lacking = end - this.#memory.buffer.byteLength;
    if (end > 2 ** 31) throw new RangeError("pathlearn: this needs more than 2 GB; give fewer rows");
    if (lacking > 0) this.#memory.grow(Math.ceil(lacking / PAGE));
    this.top = end;
    return address;
  }

  /** These two are views, which last until the next `take`. */
  bytes(address, count) {
    return new Uint8Array(this.#memory.buffer, address, count);
  }

  numbers(address, count) {
    return new Float64Array(this.#memory.buffer, address, count);
  }

  /** Copies numbers to `address`, where null and undefined are gaps. */
  store(address, numbers) {
    const target = this.numbers(address, numbers.length);
    if (ArrayBuffer.isView(numbers)) return target.set(numbers);
    for (let at = 0; at < numbers.length; at++) {
      const number = numbers[at] ?? NaN;
      if (typeof number !== "number") throw new TypeError(`pathlearn: ${JSON.stringify(number)} is not a number`);
      target[at] = number;
    }
  }

  /** The address of a copy of some numbers. */
  copy(numbers) {
    const address = this.take(8 * numbers.length);
    this.store(address, numbers);
    return address;
  }

  /** The address of a new struct, with 0 for each field that is not given. */
  write(layout, fields) {
    const address = this.take(STRUCT_SIZE);
    const view = new DataView(this.#memory.buffer, address);
    for (const [name, [type, offset]] of Object.entries(layout)) {
      const value = Number(fields[name] ?? 0);
      if (type === "Uint32" && value !== value >>> 0) throw new RangeError(`pathlearn: ${value} is not a count`);
      view[`set${type}`](offset, value, true);
    }
    return address;
  }

  read(layout, address) {
    const view = new DataView(this.#memory.buffer, address);
    const field = ([name, [type, offset]]) => [name, view[`get${type}`](offset, true)];
    return Object.fromEntries(Object.entries(layout).map(field));
  }

  /** The C string at `address`, or null. */
  text(address) {
    if (address === 0) return null;
    const rest = this.bytes(address);
    return new TextDecoder().decode(rest.subarray(0, rest.indexOf(0)));
  }

  /** The text of a status, with options as JavaScript spells them. */
  statusText(status) {
    const text = this.text(this.calls.pathlearn_status_text(status));
    return text.replace(/_([a-z])/g, (_, letter) => letter.toUpperCase());
  }

  check(status) {
    if (status !== 0) throw new PathlearnError(this.statusText(status), status);
  }
}

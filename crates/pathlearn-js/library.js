// One instance of the C library in WebAssembly: its memory, and the structs of pathlearn.h.

/** What the library refuses. `status` is the code that pathlearn.h names. */
export class PathlearnError extends Error {
  constructor(message, status) {
    super(message);
    this.name = "PathlearnError";
    this.status = status;
  }
}

const U8 = { get: (view, at) => view.getUint8(at), set: (view, at, value) => view.setUint8(at, value) };
const I32 = { get: (view, at) => view.getInt32(at, true) };
const U32 = { get: (view, at) => view.getUint32(at, true), set: (view, at, value) => view.setUint32(at, value, true) };
const F64 = {
  get: (view, at) => view.getFloat64(at, true),
  set: (view, at, value) => view.setFloat64(at, value, true),
};

/** Each field's type and offset in WebAssembly, where a pointer and a size have 32 bits. */
export const INFO = {
  windowRows: [U32, 0],
  windowSeconds: [F64, 8],
  timeUnit: [F64, 16],
  spacing: [F64, 24],
  coverage: [F64, 32],
  channels: [U32, 40],
  covariates: [U32, 44],
  outputs: [U32, 48],
  targets: [U32, 52],
  task: [I32, 56],
  hasTimes: [U8, 60],
};
export const CASE = {
  rows: [U32, 0],
  values: [U32, 4],
  times: [U32, 8],
  covariates: [U32, 12],
  timeUnit: [F64, 16],
  timeScale: [F64, 24],
};
export const ANSWER = {
  outputs: [U32, 0],
  familiarity: [F64, 8],
  label: [I32, 16],
  isFamiliar: [U8, 20],
};
export const OPTIONS = {
  windowRows: [U32, 0],
  windowSeconds: [F64, 8],
  strideRows: [U32, 16],
  strideSeconds: [F64, 24],
  timeUnit: [F64, 32],
  timeScale: [F64, 40],
  changeCost: [F64, 48],
  covariates: [U32, 56],
  mostRows: [U32, 60],
  hasTimes: [U8, 64],
  hasGaps: [U8, 65],
  changes: [U8, 66],
};
export const EVENT = {
  kind: [I32, 0],
  status: [I32, 4],
  start: [F64, 8],
  time: [F64, 16],
  label: [I32, 24],
};
export const ANSWER_IN_EVENT = 32;
export const PAIR = { first: [U32, 0], second: [U32, 4] };
/** No struct of pathlearn.h is larger. */
export const STRUCT_SIZE = 2048;

const PAGE = 65536;

export class Library {
  #memory;
  /** The whole memory. It is made again when that grows. */
  #view;
  /** Memory is handed out from here on. Set it back to free what was taken since. */
  top;

  constructor(module) {
    this.calls = new WebAssembly.Instance(module).exports;
    this.#memory = this.calls.memory;
    this.#view = new DataView(this.#memory.buffer);
    this.top = this.#view.byteLength;
  }

  /** The address of so many further bytes. */
  take(size) {
    const address = this.top;
    const end = address + 8 * Math.ceil(size / 8);
    const lacking = end - this.#view.byteLength;
    if (end > 2 ** 31) throw new RangeError("pathlearn: this needs more than 2 GB; give fewer rows");
    if (lacking > 0) {
      this.#memory.grow(Math.ceil(lacking / PAGE));
      this.#view = new DataView(this.#memory.buffer);
    }
    this.top = end;
    return address;
  }

  /** These two are views, which last until the next `take`. */
  bytes(address, count) {
    return new Uint8Array(this.#view.buffer, address, count);
  }

  numbers(address, count) {
    return new Float64Array(this.#view.buffer, address, count);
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
    for (const name in layout) {
      const [type, offset] = layout[name];
      const value = Number(fields[name] ?? 0);
      if (type === U32 && value !== value >>> 0) throw new RangeError(`pathlearn: ${value} is not a count`);
      type.set(this.#view, address + offset, value);
    }
    return address;
  }

  read(layout, address) {
    const fields = {};
    for (const name in layout) fields[name] = layout[name][0].get(this.#view, address + layout[name][1]);
    return fields;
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

// A blob that is open in an instance of its own, and the translation of its input and its answers.

import { ANSWER, INFO, Library, PAIR, STRUCT_SIZE } from "./library.js";

// As in pathlearn.h.
const [CHANNEL, OUTPUT, LABEL, TARGET, COVARIATE, LEVEL] = [0, 1, 2, 3, 4, 5];
const TASKS = ["classification", "regression", "novelty"];

const range = (count) => Array.from({ length: count }, (_, at) => at);
const plain = (text) => String(text).trim().toLowerCase();

export class Session {
  constructor(module, blob) {
    const library = (this.library = new Library(module));
    const address = library.take(blob.length);
    library.bytes(address, blob.length).set(blob);
    this.model = library.take(STRUCT_SIZE);
    library.check(library.calls.pathlearn_open(this.model, address, blob.length));
    /** Where a call leaves a small result. */
    this.result = library.take(STRUCT_SIZE);
    library.check(library.calls.pathlearn_describe(this.model, this.result));
    this.info = library.read(INFO, this.result);
    this.setMembers = library.take(this.info.outputs);

    this.task = TASKS[this.info.task];
    this.channels = range(this.info.channels).map((at) => this.#name(CHANNEL, at));
    this.covariates = range(this.info.covariates).map((at) => {
      const levels = this.#members(COVARIATE, at).map((level) => this.#name(LEVEL, level));
      return { name: this.#name(COVARIATE, at), levels: levels.length > 0 ? levels : null };
    });
    this.outputsOfTargets = range(this.info.targets).map((at) => this.#members(TARGET, at));
    this.targets = this.outputsOfTargets.map((outputs, at) => ({
      name: this.#name(TARGET, at),
      classes: this.task === "classification" ? outputs.map((output) => this.#name(OUTPUT, output)) : null,
    }));
  }

  #name(kind, index) {
    return this.library.text(this.library.calls.pathlearn_name(this.model, kind, index));
  }

  #members(kind, index) {
    const { library, result } = this;
    library.check(library.calls.pathlearn_members(this.model, kind, index, result, result + 4));
    const { first, second: count } = library.read(PAIR, result);
    return range(count).map((at) => first + at);
  }

  label(index) {
    return this.#name(LABEL, index);
  }

  /** Something for each channel in the model's order, from a list in that order or from an object by name. */
  byChannel(given) {
    if (Array.isArray(given) || ArrayBuffer.isView(given)) {
      if (given.length === this.channels.length) return given;
      throw new TypeError(`pathlearn: the model has ${this.channels.length} channels, and ${given.length} were given`);
    }
    return this.channels.map((name) => {
      if (name === null) throw new TypeError("pathlearn: the model's channels have no names; give a list of them");
      if (!Object.hasOwn(given ?? {}, name)) throw new TypeError(`pathlearn: the channel "${name}" is missing`);
      return given[name];
    });
  }

  /** The address of the number for each covariate. */
  copyCovariates(given = {}) {
    const number = ({ name, levels }) => {
      if (!Object.hasOwn(given, name)) throw new TypeError(`pathlearn: the covariate "${name}" is missing`);
      const value = given[name];
      if (levels === null || value === null || value === undefined) return value;
      const exact = levels.indexOf(String(value));
      const level = exact >= 0 ? exact : levels.findIndex((known) => plain(known) === plain(value));
      return level >= 0 ? level : NaN;
    };
    return this.library.copy(this.covariates.map(number));
  }

  /** The pathlearn_answer at `address`, as pathlearn.d.ts describes it. */
  answer(address, coverage = this.info.coverage || undefined) {
    const { outputs, familiarity, label, isFamiliar } = this.library.read(ANSWER, address);
    const numbers = this.library.numbers(outputs, this.info.outputs);
    const targets = this.targets.map(({ name, classes }, target) => {
      if (this.task === "novelty") return { name, prediction: this.label(label), novelty: numbers[0] };
      const own = this.outputsOfTargets[target].map((output) => numbers[output]);
      const result = classes ? this.#classify(address, target, own) : { prediction: own[0] };
      return { name, ...result, ...(coverage !== undefined && this.#cover(address, target, coverage)) };
    });
    const known = Number.isNaN(familiarity) ? null : familiarity;
    return { ...targets[0], targets, familiarity: known, isFamiliar: isFamiliar === 1 };
  }

  #classify(answer, target, probabilities) {
    const { library, result } = this;
    const { classes } = this.targets[target];
    library.check(library.calls.pathlearn_best(this.model, answer, target, result));
    return {
      prediction: classes[library.read(PAIR, result).first - this.outputsOfTargets[target][0]],
      probabilities: Object.fromEntries(classes.map((label, at) => [label, probabilities[at]])),
    };
  }

  #cover(answer, target, coverage) {
    const { library, result, setMembers } = this;
    const { classes } = this.targets[target];
    if (!classes) {
      library.check(library.calls.pathlearn_interval(this.model, answer, target, coverage, result));
      return { interval: [...library.numbers(result, 2)] };
    }
    library.check(library.calls.pathlearn_set(this.model, answer, target, coverage, setMembers));
    const members = library.bytes(setMembers, classes.length);
    return { set: classes.filter((_, at) => members[at]) };
  }

  /** The size that `call` writes to the address that it is given. */
  size(call) {
    this.library.check(call(this.result));
    return this.library.read(PAIR, this.result).first;
  }
}

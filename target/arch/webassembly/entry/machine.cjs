// What the runner and a reproducer share: how a module is compiled and called,
// and who is to blame if the call does not return.

// @ts-check
'use strict';

const {signals} = require('os').constants;
const v8 = require('v8');

/** As wire::RegisterChanged. */
const REGISTER_CHANGED = 63;

/** The reference follows no calls that nest half as deep. */
const ENDLESS_DEPTH = 100;

/**
 * Why a call did not return.
 * @typedef {object} Mishap
 * @property {number} signal SIGILL if the code may be right all the same.
 * @property {string} reason
 */

/**
 * Makes V8 compile each module once, before it runs.
 * @param {boolean} optimize Whether TurboFan takes the place of Liftoff.
 */
function chooseCompiler(optimize) {
  v8.setFlagsFromString(optimize ? '--no-liftoff' : '--no-wasm-tier-up');
  v8.setFlagsFromString('--no-wasm-dynamic-tiering');
  v8.setFlagsFromString('--no-wasm-lazy-compilation');
  if (parseInt(process.versions.node, 10) < 20)
    v8.setFlagsFromString('--experimental-wasm-return-call');
  Error.stackTraceLimit = ENDLESS_DEPTH;
}

/**
 * How many frames of WebAssembly were on top of the stack.
 * @param {Error} error
 * @returns {number}
 */
function depthOf(error) {
  const frames = (error.stack ?? '').split('\n').slice(1);
  const depth = frames.findIndex(frame => !frame.includes('wasm-function['));
  return depth < 0 ? frames.length : depth;
}

/**
 * @param {unknown} thrown By compiling, linking or calling a module.
 * @returns {Mishap}
 */
function mishapOf(thrown) {
  const error = thrown instanceof Error ? thrown : new Error(String(thrown));
  const depth = depthOf(error);
  if (error instanceof RangeError && depth === ENDLESS_DEPTH)
    return {signal: signals.SIGSEGV, reason: 'the call stack overflows'};
  if (!(error instanceof WebAssembly.RuntimeError)) {
    // Without indices and offsets, one cause has one wording.
    const gist = error.message.replace(/^.*(\(\)|failed): | @\+\d+$/g, '');
    return {signal: signals.SIGILL, reason: `node refuses it: ${gist}`};
  }
  // Features that only some functions name change the signatures of all.
  if (depth === 1 && error.message.includes('signature mismatch'))
    return {
      signal: signals.SIGILL,
      reason: 'the function has another signature than its caller expects',
    };
  return {signal: signals.SIGTRAP, reason: `trap: ${error.message}`};
}

/**
 * Calls `entry(first, second)` with the stack pointer at `stack`.
 * @param {WebAssembly.Global} stackPointer
 * @param {Function} entry
 * @param {number} first
 * @param {number} second
 * @param {number} stack
 * @returns {Mishap | null}
 */
function invoke(stackPointer, entry, first, second, stack) {
  const before = stackPointer.value;
  stackPointer.value = stack;
  try {
    entry(first, second);
  } catch (thrown) {
    return mishapOf(thrown);
  }
  if (stackPointer.value !== stack)
    return {signal: REGISTER_CHANGED, reason: ''};
  stackPointer.value = before;
  return null;
}

module.exports = {chooseCompiler, invoke, mishapOf};

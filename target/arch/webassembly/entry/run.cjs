// usage: node run.cjs PROGRAM liftoff|turbofan
//
// Runs a reproducer's program under one of V8's compilers. If its call does not
// return, the exit status is 32 more than the mishap's signal, since node has
// its own uses for lower ones.

// @ts-check
'use strict';

const fs = require('fs');
const machine = require('./machine.cjs');

/** @param {import('./machine.cjs').Mishap | null} mishap */
function endOn(mishap) {
  if (!mishap)
    return;
  fs.writeSync(2, `${mishap.reason}\n`);
  process.exit(32 + mishap.signal);
}

/** @type {Record<string, any>} */
let program;

/** @type {Record<string, (...words: number[]) => void>} */
const env = {
  invoke: (entry, first, second, stack) => endOn(machine.invoke(
      program.__stack_pointer, program.__indirect_function_table.get(entry),
      first, second, stack)),
  show: (address, size) => fs.writeFileSync(
      1, new Uint8Array(program.memory.buffer, address, size)),
  quit: () => process.exit(0),
};

machine.chooseCompiler(process.argv[3] === 'turbofan');
try {
  const compiled = new WebAssembly.Module(fs.readFileSync(process.argv[2]));
  program = new WebAssembly.Instance(compiled, {env}).exports;
} catch (thrown) {
  endOn(machine.mishapOf(thrown));
  throw thrown;
}
program.iselfuzz_start();

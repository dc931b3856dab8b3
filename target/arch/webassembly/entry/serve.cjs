// usage: node serve.cjs RUNTIME
//
// Serves the requests of target/exec/Wire.h. Their code is a module as
// host/ModuleLinker.h describes it. RUNTIME is the module of the helpers.

// @ts-check
'use strict';

const fs = require('fs');
const threads = require('worker_threads');
const machine = require('./machine.cjs');

/** @typedef {import('./machine.cjs').Mishap} Mishap */

// As in target/exec/Arena.h, Wire.h and target/runner/Main.cpp.
const IMAGE = 0x0400_0000, DATA = 0x0500_0000;
const ARGUMENTS = 0x0700_0000, RESULT = 0x0708_0000;
const STACK_TOP = 0x0E00_0000, CALLER_FRAME = 256, GARBAGE_SIZE = 8 << 10;
const BLOB_ALIGNMENT = 8;

/** The words that the watchdog reads. The first is odd during a call. */
const TICKS = 0, MILLISECONDS = 1;

/**
 * Kills the process, as a CPU timer would, once a call has used up its time.
 * Node has no such timer, and nothing else interrupts WebAssembly.
 * @param {Int32Array} state
 */
function watch(state) {
  const pause = new Int32Array(new SharedArrayBuffer(4));
  for (let watched = 0, start = 0;; Atomics.wait(pause, 0, 0, 50)) {
    const ticks = Atomics.load(state, TICKS);
    const {user, system} = process.cpuUsage();
    const now = (user + system) / 1000;
    if (ticks !== watched)
      [watched, start] = [ticks, now];
    else if (ticks & 1 && now - start > state[MILLISECONDS] &&
             Atomics.load(state, TICKS) === ticks)
      process.kill(process.pid, 'SIGPROF');
  }
}

/**
 * Reads from standard input until `bytes` has at least `least` of them.
 * @param {Buffer} bytes
 * @param {number} have
 * @param {number} least
 * @returns {number} How many it has.
 */
function fill(bytes, have, least) {
  while (have < least) {
    const count = fs.readSync(0, bytes, have, bytes.length - have, null);
    if (!count)
      process.exit(0);
    have += count;
  }
  return have;
}

/** Takes one request after another apart. */
class Reader {
  #bytes = Buffer.alloc(1 << 16);
  #used = 0;

  receive() {
    const have = fill(this.#bytes, 0, 4);
    this.#used = 0;
    const size = this.word();
    if (size > this.#bytes.length)
      this.#bytes = Buffer.concat([this.#bytes], size);
    fill(this.#bytes, have, size);
  }

  /** @returns {number} */
  word() {
    this.#used += 4;
    return this.#bytes.readUInt32LE(this.#used - 4);
  }

  /** @returns {Buffer} Valid until the next request. */
  blob() {
    const size = this.word();
    const start = this.#used + (-this.#used & (BLOB_ALIGNMENT - 1));
    this.#used = start + size;
    return this.#bytes.subarray(start, this.#used);
  }
}

/** Gathers a reply, so that one system call sends it. */
class Reply {
  #bytes = Buffer.alloc(1 << 16);
  #used = 0;

  /**
   * @param {number} count
   * @returns {number} Where those bytes go.
   */
  #extend(count) {
    this.#used += count;
    if (this.#used > this.#bytes.length)
      this.#bytes = Buffer.concat([this.#bytes], 2 * this.#used);
    return this.#used - count;
  }

  /** @param {number} value */
  word(value) {
    const place = this.#extend(4);
    this.#bytes.writeUInt32LE(value, place);
  }

  /** @param {Uint8Array} bytes */
  bytes(bytes) {
    const place = this.#extend(bytes.length);
    this.#bytes.set(bytes, place);
  }

  send() {
    for (let done = 0; done < this.#used;)
      done += fs.writeSync(1, this.#bytes, done, this.#used - done);
    this.#used = 0;
  }
}

class Server {
  #request = new Reader();
  #reply = new Reply();
  #tag = 0;
  /**
   * The code's functions, or why it has none. The first call compiles it, so
   * that a crash of V8 counts against the case, and not as a failure to start.
   * @type {ArrayBuffer | WebAssembly.Table | Mishap | undefined}
   */
  #loaded;

  /**
   * @param {Record<string, any>} runtime The exports of the helpers' module.
   * @param {Int32Array} state What the watchdog reads.
   */
  constructor(runtime, state) {
    this.runtime = runtime;
    this.state = state;
    this.memory = new Uint8Array(runtime.memory.buffer);
    this.constants = this.memory.slice(IMAGE, runtime.__data_end.value);
    const garbage = runtime.Garbage.value;
    this.garbage = this.memory.slice(garbage, garbage + GARBAGE_SIZE);
  }

  /**
   * Ends the reply.
   * @param {Mishap} mishap
   */
  #report({signal, reason}) {
    fs.writeSync(2, `${reason}\n`);
    this.#reply.word(this.#tag);
    this.#reply.word(signal);
    this.#reply.send();
  }

  /**
   * @param {ArrayBuffer} code
   * @returns {WebAssembly.Table | Mishap}
   */
  #compile(code) {
    try {
      const {exports} = new WebAssembly.Instance(new WebAssembly.Module(code),
                                                 {env: this.runtime});
      return /** @type {WebAssembly.Table} */ (exports.table);
    } catch (thrown) {
      return machine.mishapOf(thrown);
    }
  }

  /**
   * @param {number} entry
   * @param {Buffer} data
   * @param {number} dataSize
   * @returns {Mishap | null | undefined}
   */
  #serveCall(entry, data, dataSize) {
    if (this.#loaded instanceof ArrayBuffer)
      this.#loaded = this.#compile(this.#loaded);
    if (!(this.#loaded instanceof WebAssembly.Table))
      return this.#loaded;
    const callee = this.#loaded.get(entry);
    const {memory} = this, request = this.#request, reply = this.#reply;
    const touched = [];
    request.word(); // There is no large stack.
    // No memory is read-only, so earlier code may have changed any.
    memory.set(this.constants, IMAGE);
    memory.set(data, DATA);
    memory.fill(0, DATA + data.length, DATA + dataSize);
    for (let left = request.word(); left; --left) {
      const address = request.word(), bytes = request.blob();
      memory.set(bytes, address);
      touched.push([address, bytes.length]);
    }
    memory.set(this.garbage, STACK_TOP - GARBAGE_SIZE);

    Atomics.add(this.state, TICKS, 1);
    const mishap = machine.invoke(this.runtime.__stack_pointer, callee,
                                  ARGUMENTS, RESULT, STACK_TOP - CALLER_FRAME);
    Atomics.add(this.state, TICKS, 1);

    if (!mishap) {
      reply.word(this.#tag);
      reply.word(0);
    }
    for (let left = request.word(); left; --left) {
      const address = request.word(), size = request.word();
      if (!mishap)
        reply.bytes(memory.subarray(address, address + size));
      touched.push([address, size]);
    }
    // Code that fails to store its result must not find an earlier one there.
    for (const [address, size] of touched)
      memory.fill(0, address, address + size);
    return mishap;
  }

  serveRequest() {
    const request = this.#request;
    request.receive();
    this.#tag = request.word();
    this.state[MILLISECONDS] = request.word();
    const entry = request.word(), code = request.blob();
    if (code.length)
      this.#loaded = new Uint8Array(code).buffer;
    const dataSize = request.word(), data = request.blob();
    for (let left = request.word(); left; --left) {
      const mishap = this.#serveCall(entry, data, dataSize);
      if (mishap)
        return this.#report(mishap);
    }
    this.#reply.word(this.#tag);
    this.#reply.send();
  }
}

function main() {
  const state = new Int32Array(new SharedArrayBuffer(8));
  // Were it to share our streams, node would make them non-blocking.
  new threads.Worker(__filename,
                     {workerData: state, stdout: true, stderr: true});
  machine.chooseCompiler(false);
  const runtime = new WebAssembly.Module(fs.readFileSync(process.argv[2]));
  const server = new Server(new WebAssembly.Instance(runtime).exports, state);
  for (;;)
    server.serveRequest();
}

if (threads.isMainThread)
  main();
else
  watch(threads.workerData);

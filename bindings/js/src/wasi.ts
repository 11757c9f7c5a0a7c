const success = 0;
const noSuchFile = 8;
const unsupported = 52;

/** What wasm/main.go exports. */
export interface Exports {
  memory: WebAssembly.Memory;
  _initialize(): void;
  reserve(size: number): number;
  answer(headerSize: number): number;
}

/** Returns the imports for one instance, and the function that starts it. */
export function prepare(module: WebAssembly.Module): [WebAssembly.Imports, (instance: WebAssembly.Instance) => Exports] {
  let exports: Exports;
  const start = (instance: WebAssembly.Instance): Exports => {
    exports = instance.exports as unknown as Exports;
    exports._initialize();
    return exports;
  };
  return [system(module, () => exports.memory.buffer), start];
}

export function startNow(module: WebAssembly.Module): Exports {
  const [imports, start] = prepare(module);
  return start(new WebAssembly.Instance(module, imports));
}

/** Gives the engine a clock and random numbers, and no files, network or environment. */
function system(module: WebAssembly.Module, memory: () => ArrayBuffer): WebAssembly.Imports {
  let lastWords = '';
  const none = (countAt: number, sizeAt: number): number => {
    new DataView(memory()).setUint32(countAt >>> 0, 0, true);
    new DataView(memory()).setUint32(sizeAt >>> 0, 0, true);
    return success;
  };
  const calls: WebAssembly.ModuleImports = {
    args_sizes_get: none,
    environ_sizes_get: none,
    fd_prestat_get: () => noSuchFile,
    sched_yield: () => success,
    // The collector sets timers. With no files to wait for, it is enough that the clock runs on.
    poll_oneoff(_waits: number, _events: number, _count: number, eventCountAt: number): number {
      new DataView(memory()).setUint32(eventCountAt >>> 0, 0, true);
      return success;
    },
    clock_time_get(_clock: number, _precision: bigint, at: number): number {
      new DataView(memory()).setBigUint64(at >>> 0, BigInt(Math.ceil(performance.now() * 1e6)), true);
      return success;
    },
    random_get(at: number, size: number): number {
      crypto.getRandomValues(new Uint8Array(memory(), at >>> 0, size));
      return success;
    },
    // Go writes only when it is about to stop, one piece at a time.
    fd_write(_file: number, pieceAt: number, _count: number, writtenAt: number): number {
      const view = new DataView(memory());
      const size = view.getUint32((pieceAt >>> 0) + 4, true);
      lastWords += new TextDecoder().decode(new Uint8Array(memory(), view.getUint32(pieceAt >>> 0, true), size));
      view.setUint32(writtenAt >>> 0, size, true);
      return success;
    },
    proc_exit(): never {
      throw new Error(lastWords);
    },
  };
  for (const { name } of WebAssembly.Module.imports(module)) calls[name] ??= () => unsupported;
  return { wasi_snapshot_preview1: calls };
}

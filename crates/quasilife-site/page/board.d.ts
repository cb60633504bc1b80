// What the build makes of crates/quasilife-wasm, for the type checker.

export function initSync(options: { module: WebAssembly.Module }): unknown;
export function menu(): string;
export function thumbnail(number: number, palette: string): Uint8Array;
export function runJob(job: Uint8Array): Uint8Array;

export class Board {
  receive(message: Uint8Array): void;
  work(): Uint8Array | undefined;
  idleMilliseconds(): number | undefined;
}

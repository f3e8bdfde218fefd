// A real `teahouse up`, in a folder and on a port of its own.

import assert from "node:assert/strict";
import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";

const TEAHOUSE = process.env.TEAHOUSE_COMMAND ?? "teahouse";
// A developer's own settings must not reach the hall.
const ENVIRONMENT = Object.fromEntries(
  Object.entries(process.env).filter(([name]) => !name.startsWith("TEAHOUSE_")),
);

export class Hall {
  address = "127.0.0.1:0";
  #data = mkdtempSync(join(tmpdir(), "node-hall-"));
  #settings;
  #process;

  constructor(settings) {
    this.#settings = settings;
  }

  /** The second time, on the same folder and port. */
  async start() {
    this.#process = spawn(TEAHOUSE, ["up", "--data", this.#data, "--listen", this.address], {
      env: { ...ENVIRONMENT, ...this.#settings },
      stdio: ["ignore", "pipe", "inherit"],
    });
    await once(this.#process, "spawn");
    const lines = createInterface(this.#process.stdout)[Symbol.asyncIterator]();
    const { value: line = "it stopped" } = await lines.next();
    assert.match(line, /^ready at /);
    this.address = line.split(" ").at(-1);
    this.webUrl = (await lines.next()).value.split(" ").at(-1);
  }

  async stop(signal) {
    if (this.#process.kill(signal)) await once(this.#process, "exit");
  }

  async remove() {
    await this.stop("SIGTERM");
    rmSync(this.#data, { recursive: true });
  }

  /** With none of the earlier keys kept. */
  async replaceKey() {
    const command = ["rotate-key", "--leaked", "--data", this.#data];
    // The first retires the key, and the second forgets it.
    for (let n = 0; n < 2; n++) await promisify(execFile)(TEAHOUSE, command, { env: ENVIRONMENT });
  }

  async audit() {
    const command = ["admin", "audit", "--data", this.#data, "--json"];
    const { stdout } = await promisify(execFile)(TEAHOUSE, command, { env: ENVIRONMENT });
    return JSON.parse(stdout.trim().split("\n").at(-1));
  }
}

export async function eventually(probe) {
  const deadline = performance.now() + 60_000;
  while (!(await probe())) {
    assert.ok(performance.now() < deadline, `never true: ${probe}`);
    await sleep(20);
  }
}

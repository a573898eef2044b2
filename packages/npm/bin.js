#!/usr/bin/env node
import { spawn } from "node:child_process";
import { once } from "node:events";
import { constants } from "node:os";
import { program } from "./paths.js";

try {
  const child = spawn(program(), process.argv.slice(2), { stdio: "inherit" });
  // The program removes its browser and its drafts when it is told to stop.
  for (const signal of /** @type {const} */ (["SIGINT", "SIGTERM", "SIGHUP"])) process.on(signal, () => child.kill(signal));
  await once(child, "exit");
  process.exitCode = child.signalCode ? 128 + constants.signals[child.signalCode] : (child.exitCode ?? 2);
} catch (error) {
  console.error(`error: ${/** @type {Error} */ (error).message}`);
  process.exitCode = 2;
}

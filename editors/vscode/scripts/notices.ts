// The licences of the packages that are bundled into the extension.

import { readdirSync, readFileSync } from "node:fs";
import path from "node:path";

/** For packages that ship no licence file. */
const NOTICES: Record<string, string> = {
  "@viz-js/viz": [
    "Copyright (c) Michael Daines. It holds these programs, compiled to WebAssembly:",
    "Graphviz, under the Eclipse Public License. Its licence and source are at https://www.graphviz.org",
    "Expat, under the MIT License. Its licence and source are at https://libexpat.github.io",
  ].join("\n"),
};

/** `more` follow those of `packages` as they are. */
export function notices(packages: string[], more: string[]): string {
  return [...packages.map(notice), ...more].join(`\n${"-".repeat(80)}\n\n`);
}

function notice(folder: string): string {
  const read = (file: string): string => readFileSync(path.join(folder, file), "utf8");
  const { name, version, license } = JSON.parse(read("package.json")) as Record<"name" | "version" | "license", string>;
  const file = readdirSync(folder).find((entry) => /^licen[cs]e/i.test(entry));
  const text = file === undefined ? NOTICES[name] : read(file);
  if (text === undefined) {
    throw new Error(`${name} has no licence file`);
  }
  return `${name} ${version} (${license})\n\n${text.trim()}\n`;
}

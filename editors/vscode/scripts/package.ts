// Builds the `.vsix` for one platform, from a scratch folder that has only what goes into it.

import { chmodSync, cpSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { parseArgs } from "node:util";
import { createVSIX } from "@vscode/vsce";
import { bundledServer } from "../src/bundled";
import { bundle } from "./bundle";
import { notices } from "./notices";

const USAGE = "usage: npm run package -- --server PATH [--notices FILE] --target PLATFORM --out FILE.vsix";
const root = path.join(__dirname, "..");
const checkout = path.join(root, "../..");

async function fill(stage: string, server: string, target: string, crates?: string): Promise<void> {
  const write = (file: string, text: string): void => writeFileSync(path.join(stage, file), text);
  const read = (file: string): string => readFileSync(path.join(checkout, file), "utf8");

  const program = bundledServer(stage, target);
  cpSync(server, program, { dereference: true });
  chmodSync(program, 0o755);
  cpSync(path.join(root, "language-configuration.json"), path.join(stage, "language-configuration.json"));
  cpSync(path.join(checkout, "syntaxes/llvm.tmLanguage.json"), path.join(stage, "syntaxes/llvm.tmLanguage.json"));

  const ofServer = crates === undefined ? [] : [readFileSync(crates, "utf8")];
  write("ThirdPartyNotices.txt", notices(await bundle(root, path.join(stage, "out")), ofServer));
  const licences = [read("LICENSE-MIT"), read("LICENSE-APACHE")];
  write("LICENSE.txt", ["irls is under either of these two licences, as you choose.\n", ...licences].join("\n"));
  // The manual's other pages and its pictures are not in the package.
  write("README.md", read("docs/vscode.md").replace(/^!\[.*\n/gm, "").replace(/\[([^\]]+)\]\([^)]+\)/g, "$1"));

  const manifest = JSON.parse(read("editors/vscode/package.json")) as object;
  const forBuilding = { scripts: undefined, dependencies: undefined, devDependencies: undefined };
  write("package.json", JSON.stringify({ ...manifest, ...forBuilding }, null, 2));
  write(".vscodeignore", "");
}

async function main(): Promise<void> {
  const text = { type: "string" } as const;
  const options = { server: text, notices: text, target: text, out: text };
  const { server, notices: crates, target, out } = parseArgs({ options }).values;
  if (!server || !target || !out) {
    throw new Error(USAGE);
  }
  // npm runs a script in the package's folder, but paths are meant from where it was called.
  const resolve = (file: string): string => path.resolve(process.env.INIT_CWD ?? ".", file);
  const stage = mkdtempSync(path.join(tmpdir(), "irls-vsix-"));
  try {
    await fill(stage, resolve(server), target, crates && resolve(crates));
    const packagePath = resolve(out);
    mkdirSync(path.dirname(packagePath), { recursive: true });
    await createVSIX({ cwd: stage, packagePath, target, dependencies: false, allowMissingRepository: true });
  } finally {
    rmSync(stage, { recursive: true, force: true });
  }
}

main().catch((error: unknown) => {
  console.error(error instanceof Error ? error.message : error);
  process.exitCode = 1;
});

// Where `cargo xtask test` leaves what the tests run.
import { homedir } from "node:os";
import { join, resolve } from "node:path";

export const root = join(import.meta.dirname, "../../");
export const targetDir = resolve(root, process.env.CARGO_TARGET_DIR ?? "target");
export const distDir = join(root, "dist");
export const packageDir = join(root, "npm/inferprobe");
export const binary = join(targetDir, "release/inferprobe");
export const endpointBinary = join(targetDir, "release/scripted-endpoint");

/** Downloaded tools and models, kept across checkouts. */
export const cacheDir = join(process.env.XDG_CACHE_HOME ?? join(homedir(), ".cache"), "inferprobe");

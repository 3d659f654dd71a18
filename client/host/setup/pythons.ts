// Where to look for Python, in order: the setting alone if there is one; otherwise PATH, then the py launcher.
import { lstatSync } from "node:fs";
import os from "node:os";
import path from "node:path";

/** An executable's full path, and the arguments that come before Python's own. */
export type Python = [string, ...string[]];

const WINDOWS = process.platform === "win32";
const NAMES = WINDOWS
  ? ["python", "python3"]
  : ["python3", "python", "python3.14", "python3.13", "python3.12", "python3.11"];

export function candidatePythons(configured: string, workspaceFolders: string[]): Python[] {
  if (path.isAbsolute(configured)) return [[configured]];
  const folders = searchFolders(workspaceFolders);
  if (configured) {
    const isBareName = path.basename(configured) === configured;
    return isBareName ? find(configured, folders).map((file) => [file]) : [];
  }
  const { LOCALAPPDATA, SystemRoot } = process.env;
  // The launcher's usual folders are not on the PATH of an editor that was open while Python was installed.
  const launcherFolders = [SystemRoot, LOCALAPPDATA && path.join(LOCALAPPDATA, "Programs/Python/Launcher")];
  const launchers = WINDOWS ? find("py", [...folders, ...launcherFolders.flatMap((f) => f ?? [])]) : [];
  return [
    ...NAMES.flatMap((name) => find(name, folders)).map((file): Python => [file]),
    ...launchers.slice(0, 1).map((file): Python => [file, "-3"]),
  ];
}

/** PATH without its relative entries and those in the workspace, whose files must not choose what runs. */
function searchFolders(workspaceFolders: string[]): string[] {
  // A workspace that takes in the whole home folder holds the user's own tools.
  const projects = workspaceFolders.filter((folder) => !contains(folder, os.homedir()));
  const entries = (process.env.PATH ?? "").split(path.delimiter).map((entry) => entry.replaceAll('"', ""));
  return [...new Set(entries)].filter(
    (entry) => path.isAbsolute(entry) && !projects.some((project) => contains(project, entry)),
  );
}

function contains(folder: string, inner: string): boolean {
  const relative = path.relative(folder, inner);
  return relative.split(path.sep)[0] !== ".." && !path.isAbsolute(relative);
}

function find(name: string, folders: string[]): string[] {
  const file = WINDOWS ? name.replace(/(\.exe)?$/i, ".exe") : name;
  return folders.map((folder) => path.join(folder, file)).filter(exists);
}

function exists(file: string): boolean {
  try {
    lstatSync(file); // The Microsoft Store's python.exe is a kind of link that stat cannot follow.
    return true;
  } catch {
    return false;
  }
}

// Settings as forms hold them, and the merge patch that saves what the user has changed.
import type {
  DefaultModel,
  Memory,
  MemoryEntry,
  RoundsPlace,
  Voice,
  WishedPermissions,
  WorkspaceFile,
} from "../../protocol/generated";

/** Keys of an entry that Piazza does not know ride along. */
type PathRow = { path: string; hidden?: boolean };
/** With `app`, it is a folder of the app's, and `entry` is what the workspace changes about that. */
export type MemoryRow = { name: string; entry: MemoryEntry; app?: MemoryEntry };
type Memories = Record<string, Memory | undefined>;

export type Draft = {
  name: string;
  context: PathRow[];
  instructions: string[];
  skillPaths: PathRow[];
  memory: MemoryRow[];
  model: DefaultModel;
  permissions: WishedPermissions;
  rounds?: RoundsPlace;
  worktreeSetup: string;
  voice: Voice;
};

const spelledOut = <Entry extends object>(entry: string | Entry) =>
  typeof entry === "string" ? { path: entry } : { ...entry };

/** An entry that says no more than its path is written as that. */
const shortest = <Entry extends { path?: string }>(entry: Entry) =>
  Object.entries(entry).some(([key, value]) => key !== "path" && value !== undefined) ? entry : entry.path;

function memoryRows(own: Memories, apps: Memories): MemoryRow[] {
  const [mine, theirs] = [new Map(Object.entries(own)), new Map(Object.entries(apps))];
  return [...new Set([...theirs.keys(), ...mine.keys()])].map((name) => {
    const [entry, app]: [MemoryEntry, Memory | undefined] = [spelledOut(mine.get(name) ?? {}), theirs.get(name)];
    return { name, entry, app: app && !entry.path ? spelledOut(app) : undefined };
  });
}

export const toDraft = (file: WorkspaceFile, appMemory: Memories = {}): Draft => ({
  name: typeof file.name === "string" ? file.name : "",
  context: (file.context ?? []).map(spelledOut),
  instructions: [...(file.instructions ?? [])],
  skillPaths: (file.skillPaths ?? []).map(spelledOut<PathRow>),
  memory: memoryRows(file.memory ?? {}, appMemory),
  model: { ...file.model },
  permissions: { ...file.permissions },
  rounds: file.rounds,
  voice: { ...file.voice },
  worktreeSetup: file.worktreeSetup ?? "",
});

/** A folder without a name goes by its own. */
export const nameOf = ({ name, entry }: MemoryRow) =>
  name.trim() || (entry.path?.trim().split("/").findLast(Boolean) ?? "");

const paths = (rows: PathRow[]) =>
  rows.filter(({ path }) => path.trim()).map((row) => shortest({ ...row, path: row.path.trim() }));

function toFile(draft: Draft) {
  const memory = draft.memory
    .filter(nameOf)
    .map((row) => [nameOf(row), shortest({ ...row.entry, path: row.entry.path?.trim() || undefined })]);
  return {
    ...draft,
    name: draft.name.trim() || undefined,
    worktreeSetup: draft.worktreeSetup.trim() || undefined,
    context: paths(draft.context),
    instructions: draft.instructions.filter((text) => text.trim()),
    skillPaths: paths(draft.skillPaths),
    memory: Object.fromEntries(memory),
  };
}

type Fields = Record<string, unknown>;

const isObject = (value: unknown): value is Fields => typeof value === "object" && !!value && !Array.isArray(value);

function mergePatch(before: Fields, after: Fields): Fields {
  const changed = Object.keys({ ...before, ...after }).filter(
    (key) => JSON.stringify(before[key]) !== JSON.stringify(after[key]),
  );
  return Object.fromEntries(
    changed.map((key) => {
      const [old, now] = [before[key], after[key]];
      return [key, isObject(old) && isObject(now) ? mergePatch(old, now) : (now ?? null)];
    }),
  );
}

/** Only what differs, so that the rest of the file stays as written, even if it has been edited meanwhile. */
export function changesOf(saved: Draft, draft: Draft): Fields {
  const changes = mergePatch(toFile(saved), toFile(draft));
  // The file may have it as `models.pi`, which a `model` with one key would hide.
  if (isObject(changes.model)) changes.model = { ...draft.model, ...changes.model };
  return changes;
}

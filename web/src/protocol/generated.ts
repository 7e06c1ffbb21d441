// Generated from crates/protocol by `make generate`.

export type Activity = { "type": "starting" } | { "type": "compacting" } | { "type": "retrying", attempt: number, maxAttempts: number, until: number, error: string, } | { "type": "recovering", attempt: number, maxAttempts: number, until: number, error: string, } | { "type": "moving" } | { "type": "elsewhere" } | { "type": "stopping" };

export type AddComment = { workspace: string, 
/**
 * Who is told of it.
 */
session: string, path: string, 
/**
 * The selected text. From rendered Markdown it may lack the markup.
 */
quote: string, 
/**
 * Where it starts, or near there.
 */
line: number, text: string, 
/**
 * Keep it as a `draft`, for `comment.send`.
 */
collect?: boolean, };

/**
 * The parts of what `navigator.credentials.create` returns for a discoverable ES256 key, in base64url.
 */
export type AddPasskey = { name: string, id: string, clientData: string, 
/**
 * From `getPublicKey()`.
 */
publicKey: string, };

export type AllowHosts = { session: string, hosts: Array<string>, };

export type Answer = "once" | "session" | "always" | "deny";

export type AnswerApproval = { session: string, approval: string, answer: Answer, 
/**
 * Told to the agent with a denial.
 */
reason?: string, };

export type AnswerDialog = { session: string, dialog: string, 
/**
 * A boolean for `confirm`, otherwise a string. Null cancels.
 */
value: string | boolean | null, };

export type AnswerTask = { id: string, question: string, value: string, };

export type AnyCommand = { 
/**
 * A program and its arguments, which end in `piazza app-server`. No shell reads them.
 */
command: Array<string>, };

/**
 * A tool call that runs only if the user allows it.
 */
export type Approval = { id: string, 
/**
 * The item of the call. Null for a call that is nested in another.
 */
item: string | null, 
/**
 * The tool's name.
 */
name: string, call: Call, 
/**
 * Everything that the call would do.
 */
effects: Array<EffectKind>, 
/**
 * Why it asks.
 */
reasons: Array<Reason>, 
/**
 * What the answer `always` would store for the workspace.
 */
rules: Array<Rule>, 
/**
 * The agent's own words on why it needs the network, or to leave the sandbox.
 */
purpose: string | null, 
/**
 * Whether a command would run in the sandbox once it is allowed.
 */
sandboxed: boolean, };

/**
 * The parts of what `navigator.credentials.get` returns, in base64url.
 */
export type Assertion = { id: string, clientData: string, authenticatorData: string, signature: string, };

export type AtMcpServer = { workspace: string, source: McpSource, name: string, };

export type AtPath = { workspace: string, path: string, };

export type AtPaths = { workspace: string, 
/**
 * For a renamed file, give both.
 */
paths: Array<string>, };

export type Attachment = { id: string, name: string, 
/**
 * Images go to the model. Of other files it is told the path.
 */
image: boolean, size: number, };

/**
 * Kept with Azure's key in Pi's `auth.json`. What is empty is left to Pi's variables and defaults.
 */
export type AzureSetup = { endpoint: string, apiVersion: string, 
/**
 * The name of each model's deployment, by the model's id.
 */
deployments: { [key in string]: string }, };

export type BrokenExtensions = { extensions: Array<PiResource>, };

export type BrowserAction = "open" | "screenshot" | "console" | "click" | "type";

/**
 * A session's page at one moment.
 */
export type BrowserFrame = { revision: number, 
/**
 * The page's, or the last one's when it has been closed. Empty before the first.
 */
url: string, size: PageSize, 
/**
 * Null while no page is open.
 */
image: Image | null, 
/**
 * The public hosts that the page was kept from, and that `browser.allow` can let in.
 */
blocked: Array<string>, 
/**
 * The last dialog, pop-up, download or refusal since the user's last input.
 */
note: string | null, };

export type BrowserStatus = { 
/**
 * The browser that the agent gets.
 */
program: string | null, 
/**
 * Why there is none, so that its tools are not offered.
 */
problem: Problem | null, running: boolean, 
/**
 * Whether the workspace has a profile, which may hold sign-ins.
 */
hasProfile: boolean, };

export type ByEndpoint = { endpoint: string, };

export type ById = { id: string, };

export type ByName = { name: string, };

/**
 * A tool call, in terms that a client can draw. Paths in the workspace are relative to it.
 */
export type Call = { "type": "read", path: string, line: number, } | { "type": "write", path: string, content: string, } | { "type": "edit", path: string, diff: Array<DiffLine>, } | { "type": "shell", command: string, } | { "type": "grep", pattern: string, path: string, } | { "type": "find", pattern: string, path: string, } | { "type": "list", path: string, } | { "type": "script", code: string, } | { "type": "artifact", title: string, source: string, } | { "type": "comment", id: string, reply: string, } | { "type": "browse", action: BrowserAction, subject: string, view: PageView | null, } | { "type": "speak", text: string, } | { "type": "schedule", prompt: string, timing: Timing, } | { "type": "other", input: string, };

export type CapturePage = { session: string, 
/**
 * A screenshot's. If the agent's page shows something else by now, a second page is used. Absent means the
 * agent's page as it is.
 */
view?: PageView, };

export type Cause = "permission" | "credential" | "outside" | "protected" | "readOnly" | "unclear" | "unsandboxed" | "secret" | "tool" | "host" | "barred" | "schedule";

export type Change = "added" | "removed" | "same" | "gap";

export type ChangePackage = { workspace: string, 
/**
 * `npm:name`, `git:host/path`, a repository's URL, or a path. To update or remove: as it is listed.
 */
source: string, scope: PackageScope, };

export type Changed = { 
/**
 * Up to 100.
 */
paths: Array<string>, 
/**
 * How many there are.
 */
total: number, 
/**
 * What rounds do not keep. Folders end in `/`.
 */
leftOut: Array<string>, };

export type Checkup = { findings: Array<Finding>, };

export type Choice = { id: string, label: string, };

export type Chunk = { 
/**
 * Base64.
 */
data: string, 
/**
 * The next `offset`, or null after the last chunk.
 */
next: number | null, };

/**
 * Something in a project that runs code or widens access, and so waits for the user's trust.
 */
export type Claim = { kind: ClaimKind, 
/**
 * The file or folder, the root's path, or the name of the permission, extension or server.
 */
name: string, 
/**
 * The start of a file's text, a folder's file names, the permission's new value, `on` or `off` for an
 * extension, or a server's whole entry.
 */
detail: string, 
/**
 * An earlier form of it was trusted.
 */
changed: boolean, };

/**
 * `code` runs with the user's rights; `instructions` are skills, prompts and themes; `extension` switches one
 * off or on again; `server` is an MCP server.
 */
export type ClaimKind = "code" | "instructions" | "permission" | "root" | "extension" | "server";

export type CloneWorkspace = { 
/**
 * As `git clone` takes it.
 */
repository: string, 
/**
 * The new folder. Absolute, or starting with `~`.
 */
path: string, };

/**
 * A StatefulSet that Piazza makes, with a clone of a repository on its volume.
 */
export type ClusterWorkspace = { repository: string, 
/**
 * Built from Piazza's Dockerfile. `PIAZZA_IMAGE` unless given.
 */
image?: string, namespace?: string, context?: string, 
/**
 * The Secret whose keys become the pod's environment. `piazza-providers` unless given.
 */
secret?: string, 
/**
 * Kubernetes quantities. `2`, `4Gi` and `10Gi` unless given.
 */
cpu?: string, memory?: string, storage?: string, 
/**
 * How long it is kept running unused. 30 unless given.
 */
idleMinutes?: number, };

/**
 * Runs when a prompt starts with `/` and its name.
 */
export type Command = { name: string, description: string, source: CommandSource, };

export type CommandSource = "extension" | "prompt" | "skill";

export type Comment = { id: string, session: string, path: string, quote: string, 
/**
 * The first and the last line of the quote in the file as it is now, or where it last was.
 */
line: number, endLine: number, 
/**
 * The quote is no longer in the file.
 */
gone: boolean, text: string, state: CommentState, 
/**
 * What the agent said when it marked it as addressed.
 */
reply: string | null, createdAt: number, };

/**
 * The agent makes an `open` one `addressed`. Only the user makes one `resolved`.
 */
export type CommentState = "draft" | "open" | "addressed" | "resolved";

export type Comments = { 
/**
 * Oldest first.
 */
comments: Array<Comment>, };

export type Commit = { workspace: string, 
/**
 * A root in the repository. `cwd` unless given.
 */
root?: string, message: string, };

export type Committed = { commit: string, 
/**
 * What git and its hooks have printed.
 */
output: string, };

export type Compact = { session: string, instructions?: string, };

export type ComposerText = { 
/**
 * New at every change, so that a client takes the text once.
 */
id: string, text: string, };

export type Configure = { workspace: string, 
/**
 * A JSON merge patch of the workspace file: objects are merged, lists are replaced, and null removes a key.
 */
changes: object, };

export type Container = { container: string, user?: string, program?: string, };

/**
 * Text is UTF-8, or UTF-16 with a byte order mark. `invalid` is shown with replacement characters, and `large` is
 * more than 4 MB.
 */
export type ContentKind = "text" | "invalid" | "binary" | "large";

export type ContextRoot = string | { path: string, 
/**
 * It may be read, but is not shown or searched, and writes to it ask.
 */
hidden?: boolean, };

export type CreateWorkspace = { 
/**
 * A folder. Absolute, or starting with `~`.
 */
path: string, name: string, };

export type CreateWorktrees = { workspace: string, 
/**
 * A command to run first in each, as the user's own. If it fails, the session is held.
 */
setup?: string, 
/**
 * Sent to each session.
 */
prompt?: string, 
/**
 * One worktree for each, up to 8. Without any there is one, with the default model.
 */
models?: Array<ModelRef>, };

export type Created = { id: string, };

/**
 * `account` and `key` are in Pi's `auth.json`, and `provider.logout` removes them. `config` and `command` are in
 * `models.json`.
 */
export type CredentialSource = "account" | "key" | "environment" | "config" | "command" | "extension";

/**
 * `rule` is a stored rule or an "Allow for session"; `script` is `piazza run` answering for the user.
 */
export type Decider = "policy" | "rule" | "user" | "script";

export type Decision = { time: number, session: string, 
/**
 * The tool's name.
 */
name: string, 
/**
 * The start of the command, or the path.
 */
subject: string, outcome: Outcome, by: Decider, };

export type Decisions = { 
/**
 * Newest first.
 */
decisions: Array<Decision>, };

export type DefaultModel = { provider?: string, model?: string, thinking?: string, };

/**
 * A signed-in browser, or a passkey.
 */
export type Device = { id: string, name: string, createdAt: number, usedAt: number, };

export type Devices = { devices: Array<Device>, passkeys: Array<Device>, 
/**
 * The id of the caller's own device.
 */
current: string | null, };

/**
 * A question from one of the user's Pi extensions.
 */
export type Dialog = { id: string, kind: DialogKind, title: string, 
/**
 * The question of a `confirm`, the placeholder of an `input`, the starting text of an `editor`.
 */
text: string, 
/**
 * The choices of a `select`.
 */
options: Array<string>, 
/**
 * When it cancels itself, in milliseconds since 1970.
 */
until: number | null, };

export type DialogInput = { session: string, dialog: string, 
/**
 * One key or one paste, as a terminal sends it.
 */
key?: string, 
/**
 * The width to draw for, which is kept between 20 and 200.
 */
columns?: number, };

/**
 * `custom` is a terminal component. It is drawn in `extensionUi.screens`, and takes `dialog.input`.
 */
export type DialogKind = "select" | "confirm" | "input" | "editor" | "custom";

export type Diff = { files: Array<FileChange>, 
/**
 * Those of them that another session may have changed too.
 */
shared: Array<string>, 
/**
 * There are more than the 5,000 in `files`.
 */
more: boolean, };

export type DiffLine = { change: Change, 
/**
 * Null until the edit has been made, and for a gap.
 */
line: number | null, text: string, };

export type DiffSource = { "type": "session", session: string, } | { "type": "working" } | { "type": "staged" } | { "type": "unstaged" } | { "type": "worktree" };

export type DiscoverModels = { name: string, 
/**
 * As for `provider.save`. Stored credentials are sent only to the origin that they are stored for.
 */
config: object, 
/**
 * The `private` addresses that the user has agreed to.
 */
confirmed?: Array<string>, };

export type Discovered = { models: Array<FoundModel>, 
/**
 * If there are any, nothing was sent: the host has these private addresses, which must be `confirmed`.
 */
private: Array<string>, };

/**
 * A file that `download.read` gives out, for 10 minutes after each chunk.
 */
export type Download = { id: string, name: string, mimeType: string, size: number, };

export type DownloadSide = { workspace: string, path: string, side: Side, };

export type EditFile = { workspace: string, path: string, line?: number, };

/**
 * What is absent stays as it is.
 */
export type EditQueued = { session: string, id: string, text?: string, mode?: Mode, };

export type EffectKind = "reads_fs" | "writes_fs" | "runs_shell" | "network" | "writes_git" | "uses_secret" | "unknown";

export type ElementBox = { label: string, x: number, y: number, width: number, height: number, };

export type ElementSource = { path: string, line: number, by: SourceClue, };

export type Empty = Record<symbol, never>;

export type Entry = { name: string, path: string, folder: boolean, };

export type ErrorCode = "invalid" | "unauthorized" | "forbidden" | "unknownMethod" | "notFound" | "conflict" | "tooLarge" | "tooMany" | "setup" | "spent" | "failed" | "unreachable";

export type Export = { session: string, format: Format, };

/**
 * What a `custom` dialog shows now.
 */
export type ExtensionScreen = { 
/**
 * The dialog's.
 */
id: string, columns: number, lines: Array<string>, };

/**
 * What extensions show around a conversation. Statuses and lines may hold SGR sequences, for colour and
 * emphasis, and no other escape. The rest is plain text.
 */
export type ExtensionUi = { 
/**
 * For the window.
 */
title: string | null, 
/**
 * What to say in place of "Working".
 */
working: string | null, statuses: Array<string>, widgets: Array<ExtensionWidget>, screens: Array<ExtensionScreen>, 
/**
 * Text for the composer, until the next prompt.
 */
composer: ComposerText | null, 
/**
 * What extensions have asked for that only Pi's own terminal can show.
 */
unshown: Array<TerminalFeature>, };

export type ExtensionWidget = { id: string, lines: Array<string>, 
/**
 * It belongs below the composer, not above.
 */
below: boolean, 
/**
 * False if the lines were laid out for 80 columns.
 */
wraps: boolean, };

export type FileChange = { path: string, 
/**
 * Its earlier path, if it was renamed.
 */
from: string | null, 
/**
 * Lines. Both are 0 for a binary file.
 */
added: number, removed: number, binary: boolean, 
/**
 * Null if the file is new.
 */
before: Side | null, 
/**
 * Null if the file was deleted.
 */
after: Side | null, };

export type FileContent = { 
/**
 * With `\n` for each line end, and no byte order mark. Empty for `binary` and `large`.
 */
text: string, 
/**
 * Changes with the content. `file.write` needs it.
 */
version: string, kind: ContentKind, size: number, 
/**
 * Going by its name.
 */
mimeType: string, 
/**
 * Only `text` in a writable root is.
 */
editable: boolean, };

export type FileDiff = { 
/**
 * The whole texts, in lines without their ends, for context and highlighting. Empty unless `text`.
 */
before: Array<string>, after: Array<string>, 
/**
 * In order, and without context. The lines between them are the same on both sides.
 */
hunks: Array<Hunk>, 
/**
 * False if a side is binary or larger than 4 MB.
 */
text: boolean, 
/**
 * In bytes.
 */
sizeBefore: number, sizeAfter: number, };

export type FileMode = "plain" | "executable" | "link";

export type FilesChanged = { workspace: string, 
/**
 * As they were given. A folder changes with any entry in it. Empty when only the workspace's settings or
 * git's index have changed.
 */
paths: Array<string>, };

/**
 * `waiting` takes in held sessions.
 */
export type Filter = "running" | "waiting" | "unread" | "pinned" | "archived" | "trashed";

export type Find = { session: string, 
/**
 * Looked for as it is, but for case.
 */
query: string, };

export type Finding = { 
/**
 * `runtime`, `models`, `git`, `browser`, `sandbox` or `data folder`.
 */
name: string, health: Health, text: string, };

export type FirstRun = "pending" | "dismissed" | "done";

export type Folder = { name: string, path: string, repository: boolean, };

export type Folders = { 
/**
 * The absolute path of the folder that was listed.
 */
path: string, parent: string | null, home: string, 
/**
 * Its subfolders by name, hidden ones included.
 */
folders: Array<Folder>, 
/**
 * The absolute paths of the workspace files in it.
 */
workspaceFiles: Array<string>, };

export type Fork = { session: string, 
/**
 * The copy ends just before a `user` item, and just after any other. Absent means the whole active branch.
 */
item?: string, };

export type Forked = { id: string, 
/**
 * The text of the `user` item, for the composer.
 */
text: string, attachments: Array<Attachment>, };

/**
 * `jsonl` is Pi's file with all branches. The others show the active one.
 */
export type Format = "jsonl" | "html" | "markdown";

/**
 * As in `models.json`.
 */
export type FoundModel = { id: string, name?: string, contextWindow?: number, maxTokens?: number, reasoning?: boolean, input?: Array<string>, };

export type FoundPath = { path: string, 
/**
 * The path in pieces. The second, the fourth and so on are what matched.
 */
pieces: Array<string>, };

export type FoundPaths = { 
/**
 * The best first.
 */
paths: Array<FoundPath>, };

export type GitChange = { path: string, mark: GitMark, };

export type GitMark = "modified" | "added" | "deleted" | "untracked" | "conflicted" | "ignored";

export type GitRepositories = { 
/**
 * Those that the writable roots are in, that of `cwd` first.
 */
repositories: Array<GitRepository>, };

export type GitRepository = { 
/**
 * The first root that is in it.
 */
root: string, 
/**
 * Null if HEAD is detached.
 */
branch: string | null, 
/**
 * A merge is in progress.
 */
merging: boolean, };

export type GitStatus = { 
/**
 * Of every root that is in a repository. A folder with nothing tracked in it is one entry, as is an ignored one.
 */
changes: Array<GitChange>, };

/**
 * With a `warning` Piazza works, but lacks something.
 */
export type Health = "ok" | "warning" | "failed";

export type HideSkill = { workspace: string, path: string, hidden: boolean, };

export type Hit = { item: string, 
/**
 * One line around the match, in pieces. The second, the fourth and so on are what matched.
 */
snippet: Array<string>, };

export type Hits = { 
/**
 * One for each matching item of the active branch, oldest first. At most the newest 1,000.
 */
hits: Array<Hit>, 
/**
 * There are older ones.
 */
more: boolean, };

export type Host = { 
/**
 * The ids of its workspaces, sessions and the like end in `@` and this.
 */
name: string, reach: Reach, state: HostState, 
/**
 * Its Piazza's, when it last answered.
 */
version: string | null, 
/**
 * Why it is down. For one that is connected, another version or a fault of its storage.
 */
problem: Problem | null, };

/**
 * `asleep` is a cluster workspace without a pod. Any call for it but a list wakes it.
 */
export type HostState = "connecting" | "connected" | "down" | "asleep";

export type Hosts = { 
/**
 * By name.
 */
hosts: Array<Host>, };

/**
 * Also the JSON of a push message.
 */
export type HubNotice = { id: string, kind: NoticeKind, 
/**
 * Null for a test, and for a schedule that could not start.
 */
session: string | null, 
/**
 * The session's.
 */
title: string, 
/**
 * The start of the answer, of what asks, or of the error.
 */
text: string, 
/**
 * How many sessions wait or are held.
 */
waiting: number, };

export type HubStatus = { runtime: RuntimeStatus, 
/**
 * The sessions with a message that the hub has open. They are fresher than a `session.list`.
 */
sessions: Array<SessionSummary>, 
/**
 * Changes whenever `session.list`, `workspace.list` or `worktree.list` may give something new.
 */
revision: number, 
/**
 * Likewise for `comment.list`, `terminal.list`, `index.status`, `round.list` and `schedule.list`.
 */
workspaceRevision: number, 
/**
 * Likewise for Pi's providers, models, settings and resources.
 */
setupRevision: number, 
/**
 * How many session files have been read, while there are many to read.
 */
indexing: Progress | null, 
/**
 * What has gone wrong with Piazza's own storage, and what was done about it.
 */
problems: Array<Problem>, hosts: Array<Host>, };

/**
 * So many lines from `before` on have become so many from `after` on. Lines count from 1.
 */
export type Hunk = { before: number, removed: number, after: number, added: number, };

export type Image = { mimeType: string, 
/**
 * Base64.
 */
data: string, };

export type Import = { workspace: string, 
/**
 * The id of an uploaded session file.
 */
attachment: string, };

export type InSession = { session: string, };

export type InWorkspace = { workspace: string, };

/**
 * `stale` means that files may have changed since. The next query brings it up to date.
 */
export type IndexState = "indexing" | "ready" | "stale" | "failed";

export type IndexStatus = { state: IndexState, files: number, 
/**
 * Why it failed.
 */
problem: string | null, };

/**
 * The way that this Piazza was installed.
 */
export type Installation = "archive" | "portable" | "npm" | "deb" | "container" | "cargo" | "source";

/**
 * One row of a transcript. Its id is the same while it streams and when read from the file.
 */
export type Item = { id: string, kind: ItemKind, 
/**
 * Markdown for `assistant`, `thinking`, `custom` and `compaction`; the output for `tool` and
 * `shell`; plain text otherwise.
 */
text: string, 
/**
 * For `tool`, the tool's name. For `custom`, the extension's own type. For `notice`, one of
 * `error`, `stopped`, `length` (the answer hit the output limit) and `interrupted` (Pi ended).
 * For `compaction`, `branch` if it sums up an abandoned branch. For `shell`, `private` if the
 * model does not see it.
 */
name?: string, 
/**
 * Always there for `tool` and `shell`. Other kinds have `running` while they stream.
 */
status?: ItemStatus, 
/**
 * True for a `failed` call that is known not to have begun, since its run was stopped or its answer broke off.
 */
unrun?: boolean, 
/**
 * What a `tool` or `shell` item was asked to do. Absent while the model still writes the call.
 */
call?: Call, 
/**
 * True when `text` or `call` was shortened; `item.read` returns them whole.
 */
truncated?: boolean, 
/**
 * How many images `item.image` has for this item.
 */
images?: number, 
/**
 * What a model request cost, on the last item that it produced.
 */
usage?: Usage, 
/**
 * The model that answered, beside `usage`.
 */
model?: string, 
/**
 * When a `user` message was sent, in milliseconds since 1970.
 */
time?: number, 
/**
 * How long a tool ran. Known only for calls that ran under Piazza.
 */
durationMs?: number, 
/**
 * The files that a command, or a tool of an extension, has changed. It comes a little after the result.
 */
changed?: Changed, 
/**
 * On the first item of a message in whose place other branches have another.
 */
siblings?: Siblings, 
/**
 * The calls that a `tool` has made, whose `text` is only their error, or its subagents. A subagent has its
 * name, its task as the call's `input`, and always children of its own. `item.read` takes no child's id.
 */
children?: Array<Item>, };

export type ItemKind = "user" | "assistant" | "thinking" | "tool" | "shell" | "notice" | "custom" | "compaction";

export type ItemStatus = "running" | "done" | "failed" | "denied";

export type Level = "info" | "warning" | "error";

export type Link = { 
/**
 * Signs one device in, within ten minutes.
 */
url: string, 
/**
 * The link as a QR code without its margin: one string a row, with `#` for dark and a space for light.
 */
qr: Array<string>, 
/**
 * The link works only on this machine, since Piazza listens on loopback and has no public URL.
 */
local: boolean, };

export type ListDiff = { workspace: string, source: DiffSource, };

export type ListFolders = { 
/**
 * Absolute, or starting with `~`. Absent means the home folder.
 */
path?: string, };

export type ListRounds = { workspace: string, 
/**
 * Only this session's.
 */
session?: string, 
/**
 * The `earlier` of another page.
 */
before?: string, 
/**
 * 200 unless given.
 */
limit?: number, };

export type ListSessions = { 
/**
 * A workspace's id, or `ungrouped` for the sessions of folders that are no workspace. Absent means all.
 */
workspace?: string, 
/**
 * Words that must all be in the title, or in one prompt or answer. The last may be the start of a word, and
 * those in double quotes are a phrase. Archived sessions are searched too.
 */
query?: string, 
/**
 * Absent means all that are neither archived nor in the trash.
 */
filter?: Filter, 
/**
 * The `next` of the page before.
 */
cursor?: string, 
/**
 * 50 unless given, and at most 1,000.
 */
limit?: number, };

export type ListedMcpServer = { name: string, source: McpSource, standing: Standing, 
/**
 * A value in `env` or `headers` is `••••••`, unless it only names a variable.
 */
server: McpServer, 
/**
 * How many seconds a call may take, if the entry says.
 */
timeout: number | null, };

export type Listen = { host: string, 
/**
 * Absent means the default port, or the next free one after it.
 */
port?: number, 
/**
 * What every path starts with, such as `/piazza`.
 */
basePath?: string, 
/**
 * Where browsers reach Piazza, if that is not where it listens.
 */
publicUrl?: string, 
/**
 * The addresses of the proxies whose `X-Forwarded-For` is believed.
 */
proxies?: Array<string>, 
/**
 * The environment for sessions that a browser starts.
 */
env: { [key in string]: string }, };

export type Listening = { url: string, 
/**
 * A single-use sign-in code.
 */
code: string, 
/**
 * The hub was serving before this call, and goes on when the caller leaves.
 */
already: boolean, 
/**
 * Other machines can reach it, and their traffic is not encrypted.
 */
exposed: boolean, };

export type Listing = { 
/**
 * Folders first, then by name. At most 10,000, and never `.git`.
 */
entries: Array<Entry>, more: boolean, };

export type LocalServer = { 
/**
 * A name for `provider.save`.
 */
id: string, name: string, baseUrl: string, models: Array<FoundModel>, };

export type LocalServers = { servers: Array<LocalServer>, };

export type LogIn = { name: string, method: LoginMethod, };

export type LoginMethod = "account" | "key";

export type LoginOffer = { method: LoginMethod, label: string, };

/**
 * What is absent stays as it is.
 */
export type Mark = { session: string, pinned?: boolean, archived?: boolean, unread?: boolean, };

export type Marks = { pinned: boolean, archived: boolean, 
/**
 * Set when a run ends. A client that shows the session clears it.
 */
unread: boolean, };

export type Match = { path: string, line: number, 
/**
 * Some of the line, in pieces. The second, the fourth and so on are what matched.
 */
snippet: Array<string>, };

export type Matches = { matches: Array<Match>, 
/**
 * The search stopped at its limit, which for `file.search` is 2,000 lines.
 */
more: boolean, };

/**
 * An absent workspace means all.
 */
export type MaybeInWorkspace = { workspace?: string, };

/**
 * It has a `command` or a `url`. The other fields of an entry in Pi's `mcp.json` work too.
 */
export type McpServer = { 
/**
 * One program, which speaks MCP on stdio.
 */
command?: string, args?: Array<string>, 
/**
 * A value may hold `${VARIABLE}`, or be `!command`.
 */
env?: { [key in string]: string }, 
/**
 * Of a server that speaks streamable HTTP.
 */
url?: string, 
/**
 * With values as in `env`.
 */
headers?: { [key in string]: string }, 
/**
 * True unless given.
 */
enabled?: boolean, };

export type McpServers = { servers: Array<ListedMcpServer>, warnings: Array<string>, };

/**
 * From the one that wins to the one that gives way: `.pi/mcp.json`, Pi's own `mcp.json`, the workspace file,
 * `.mcp.json`, and Piazza's settings.
 */
export type McpSource = "piProject" | "pi" | "workspace" | "project" | "app";

export type McpState = "connected" | "needsSignIn" | "failed";

export type McpStatus = { state: McpState, tools: Array<McpTool>, 
/**
 * With the end of what a stdio server has written to stderr.
 */
problem: string | null, };

export type McpTool = { name: string, description: string, readOnly: boolean, };

export type Memory = string | MemoryEntry;

export type MemoryEntry = { path?: string, 
/**
 * True unless given.
 */
enabled?: boolean, 
/**
 * False unless given.
 */
writable?: boolean, };

export type MergeWorktree = { 
/**
 * The worktree's.
 */
workspace: string, 
/**
 * For the commit of what is uncommitted. The session's title unless given.
 */
message?: string, };

export type Merged = { 
/**
 * With any, the parent is as it was.
 */
conflicts: Array<string>, };

/**
 * `steer` reaches the model after its present step; `followUp` waits until the run is over.
 */
export type Mode = "steer" | "followUp";

export type Model = { provider: string, id: string, name: string, contextWindow: number, 
/**
 * Whether it takes images.
 */
images: boolean, 
/**
 * The thinking levels that Pi reports for it, lowest first.
 */
levels: Array<string>, };

export type ModelRef = { provider: string, id: string, };

export type Move = { session: string, 
/**
 * An item or a node, on any branch. The conversation goes on after its message.
 */
item: string, 
/**
 * Go on to the newest end of a branch below it.
 */
tip?: boolean, 
/**
 * Have Pi sum up what is left behind, which takes a model request.
 */
summarize?: boolean, };

export type NextTimes = { 
/**
 * Up to five, in milliseconds since 1970.
 */
times: Array<number>, };

/**
 * A message: a prompt, one answer of the model with its calls, a command of the user's, or a summary.
 */
export type Node = { 
/**
 * Its items' ids are this, or start with this and a dot.
 */
id: string, 
/**
 * `tool` for an answer that has only calls.
 */
kind: ItemKind, 
/**
 * Its start, on one line.
 */
text: string, label: string | null, depth: number, 
/**
 * The first row of a branch that leaves the lane to its left.
 */
starts: boolean, 
/**
 * Nothing follows it in its lane.
 */
ends: boolean, };

/**
 * `waiting` is for an approval or a dialog.
 */
export type NoticeKind = "finished" | "waiting" | "failed";

/**
 * `push` goes to the caller's own device.
 */
export type NoticeRoute = "push" | "webhook";

/**
 * What the hub sends to a connection that has subscribed.
 */
export type Notification = { "method": "hub.status", "params": HubStatus } | { "method": "session.snapshot", "params": Snapshot } | { "method": "session.patch", "params": Patch } | { "method": "file.changed", "params": FilesChanged } | { "method": "hub.notice", "params": HubNotice } | { "method": "session.speech", "params": Speech };

export type OpenSession = { 
/**
 * The absolute path of a Pi session file.
 */
path: string, };

export type OpenTerminal = { workspace: string, columns: number, rows: number, };

export type OpenWorkspace = { 
/**
 * A folder or a workspace file. Absolute, or starting with `~`.
 */
path: string, 
/**
 * True trusts the project as it is now; false takes all trust back.
 */
trust?: boolean, };

/**
 * What a session's Pi offers.
 */
export type Options = { 
/**
 * The models that have credentials. Empty when no provider is set up.
 */
models: Array<Model>, commands: Array<Command>, 
/**
 * The names of the tools that Pi would offer the model.
 */
tools: Array<string>, };

export type Outcome = "allowed" | "sandboxed" | "denied";

export type PackageScope = "user" | "project";

/**
 * A new picture of a page, with its elements. Lengths are the page's own pixels, which need not be the image's.
 */
export type PageCapture = { id: string, url: string, image: Image, width: number, height: number, 
/**
 * What can be seen of each. Of two that overlap, the later is in front.
 */
elements: Array<ElementBox>, };

/**
 * `x` and `y` go from 0 to 1 across the frame, and a scroll's `dx` and `dy` are in that measure too.
 */
export type PageInput = { "type": "click", x: number, y: number, count: number, } | { "type": "hover", x: number, y: number, } | { "type": "scroll", x: number, y: number, dx: number, dy: number, } | { "type": "text", text: string, } | { "type": "key", key: string, } | { "type": "go", url: string, } | { "type": "back" } | { "type": "reload" };

/**
 * 1280×800, 768×1024 and 390×844.
 */
export type PageSize = "desktop" | "tablet" | "phone";

/**
 * What a screenshot was of.
 */
export type PageView = { url: string, size: PageSize, dark: boolean, 
/**
 * More than the viewport.
 */
fullPage: boolean, };

/**
 * One change to a session. Numbers rise by one; a client that sees a gap subscribes again.
 */
export type Patch = { session: string, seq: number, } & ({ "op": "add", item: Item, } | { "op": "replace", item: Item, } | { "op": "append", id: string, text: string, } | { "op": "remove", ids: Array<string>, } | { "op": "status", status: Status, } | { "op": "extensionUi", ui: ExtensionUi, } | { "op": "notify", level: Level, text: string, });

/**
 * From the widest to the tightest. Only `shell` may be `sandbox`.
 */
export type Permission = "allow" | "sandbox" | "ask" | "deny";

export type Permissions = { 
/**
 * Writes inside the workspace's roots.
 */
files: Permission, shell: Permission, 
/**
 * Git commands that write.
 */
git: Permission, network: Permission, };

/**
 * From the user's `settings.json` for Pi.
 */
export type PiDefaults = { model: ModelRef | null, 
/**
 * The level that this model starts with.
 */
thinking: string | null, autoCompact: boolean, autoRetry: boolean, };

export type PiPackage = { 
/**
 * As Pi's settings have it.
 */
source: string, scope: PackageScope, 
/**
 * Null while it is not installed.
 */
path: string | null, version: string | null, description: string | null, 
/**
 * It is used where it lies, so there is nothing to update.
 */
local: boolean, };

export type PiPackages = { packages: Array<PiPackage>, warnings: Array<string>, };

export type PiResource = { kind: PiResourceKind, name: string, 
/**
 * Its file, or `builtin:` and a name.
 */
path: string, description: string, origin: PiResourceOrigin, 
/**
 * The source of the package that brings it.
 */
package: string | null, standing: Standing, 
/**
 * The names that switch it off in the workspace file, the most exact first.
 */
switches: Array<string>, 
/**
 * What Pi finds wrong with a skill or a template. For extensions, see `resource.check`.
 */
problem: string | null, 
/**
 * Whether a skill is hidden from the model. Null where `skill.hide` cannot change that.
 */
hidden: boolean | null, 
/**
 * Whether `skill.delete` takes it.
 */
deletable: boolean, };

/**
 * Named as in the workspace file.
 */
export type PiResourceKind = "skills" | "prompts" | "extensions";

export type PiResourceOrigin = "user" | "project" | "skillPath" | "builtIn";

export type PiResourceText = { 
/**
 * Its first 200 KB.
 */
text: string, };

export type PiResources = { resources: Array<PiResource>, 
/**
 * Such as a settings file of Pi's that does not parse.
 */
warnings: Array<string>, };

export type PickElement = { session: string, 
/**
 * The session's newest capture. A `conflict` if the page has been left since.
 */
capture: string, 
/**
 * An index into its `elements`.
 */
element: number, };

export type PickedElement = { 
/**
 * A CSS selector.
 */
domPath: string, text: string, source: ElementSource | null, };

export type Pod = { 
/**
 * A pod's name, or the like of `deployment/name`.
 */
pod: string, container?: string, namespace?: string, context?: string, program?: string, };

/**
 * What the user of one connection sees and wants. The one that is least idle is the one in use.
 */
export type Presence = { 
/**
 * The sessions that are being looked at, of which nobody is told until the user has been idle for three minutes.
 */
looking: Array<string>, 
/**
 * How long ago the user last touched a key or the pointer.
 */
idleSeconds: number, 
/**
 * The notices that it can and would show.
 */
notices: Array<NoticeKind>, 
/**
 * Whether it can say `session.speech` aloud.
 */
speaks: boolean, };

/**
 * `workspaceWrite` means the workspace's permissions. `readOnly` caps them. `fullAccess` turns ask and sandbox
 * into allow, though deny holds and secrets still ask.
 */
export type Preset = "readOnly" | "workspaceWrite" | "fullAccess";

/**
 * What failed and why, and what to try.
 */
export type Problem = { code: ErrorCode, message: string, hint?: string, };

/**
 * A command of the agent's or the user's of which something still runs.
 */
export type Process = { id: string, command: string, cwd: string, session: string, startedAt: number, 
/**
 * The TCP ports that it listens on.
 */
ports: Array<number>, sandboxed: boolean, };

export type Processes = { 
/**
 * Oldest first.
 */
processes: Array<Process>, };

export type Progress = { done: number, total: number, };

export type Prompt = { session: string, text: string, 
/**
 * A prompt whose key this session has seen is acknowledged and dropped, so resending is safe.
 */
key?: string, mode?: Mode, 
/**
 * Ids from `attachment.upload`.
 */
attachments?: Array<string>, };

export type Provider = { id: string, name: string, origin: ProviderOrigin, 
/**
 * Whether Pi has a credential for it. The provider has not been asked whether that is valid.
 */
ready: boolean, source: CredentialSource | null, 
/**
 * The variable or the file, if the source is `environment`.
 */
sourceName: string | null, 
/**
 * The ways to log in that it has.
 */
logins: Array<LoginOffer>, 
/**
 * How many chat models it has.
 */
models: number, };

export type ProviderEntry = { 
/**
 * The fields that the form edits. A key or a header's value is `(stored)`, unless it only names a variable.
 */
config: object, 
/**
 * The ids of the provider's models, for `modelOverrides`.
 */
models: Array<string>, };

/**
 * `custom` means that only `models.json` defines it.
 */
export type ProviderOrigin = "builtIn" | "extension" | "custom";

export type Providers = { 
/**
 * By name.
 */
providers: Array<Provider>, 
/**
 * What is wrong with `models.json`.
 */
problem: string | null, };

export type PruneRounds = { workspace: string, 
/**
 * How many of the newest rounds stay.
 */
keep: number, };

export type PushKey = { 
/**
 * The `applicationServerKey`, in base64url.
 */
key: string, };

export type PushKeys = { p256dh: string, auth: string, };

/**
 * What the browser's `PushSubscription.toJSON()` gives, and what to send there.
 */
export type PushTarget = { 
/**
 * HTTPS, or HTTP on loopback.
 */
endpoint: string, keys: PushKeys, notices: Array<NoticeKind>, };

export type Query = { workspace: string, query: string, 
/**
 * 50 unless given, and at most 1,000.
 */
limit?: number, };

export type Question = { id: string, text: string, placeholder?: string, 
/**
 * What is typed should not be shown.
 */
secret?: boolean, 
/**
 * With these, the answer is the `id` of one.
 */
choices?: Array<Choice>, };

export type Queued = { id: string, text: string, mode: Mode, attachments: Array<Attachment>, 
/**
 * Pi has it or is about to, so it is past editing.
 */
sending: boolean, };

export type Reach = { "type": "ssh" } & Ssh | { "type": "docker" } & Container | { "type": "kubectl" } & Pod | { "type": "command" } & AnyCommand | { "type": "cluster" } & ClusterWorkspace;

/**
 * The sides are those of a `FileChange`.
 */
export type ReadDiff = { workspace: string, path: string, before?: Side, after?: Side, };

export type ReadDownload = { id: string, offset: number, };

export type ReadFrame = { session: string, 
/**
 * The `revision` that the caller has.
 */
after?: number, };

export type ReadImage = { session: string, item: string, 
/**
 * Counts from 0.
 */
index: number, };

export type ReadItem = { session: string, item: string, };

/**
 * The newest page, unless one of `before`, `after` and `around` is given.
 */
export type ReadSession = { session: string, 
/**
 * The `earlier` of the page after.
 */
before?: string, 
/**
 * The `later` of the page before.
 */
after?: string, 
/**
 * An item or a node for the middle of the page, or `start` for the first page. One on another branch is
 * a `conflict`.
 */
around?: string, 
/**
 * 100 unless given.
 */
limit?: number, };

export type ReadTask = { id: string, 
/**
 * The `revision` that the caller has.
 */
after?: number, };

export type ReadTerminal = { id: string, 
/**
 * The `offset` of the last reply. Absent means all that is kept, which is the last megabyte.
 */
after?: number, };

export type ReadTimeline = { session: string, 
/**
 * The `earlier` of the page after.
 */
before?: string, };

export type ReadTree = { session: string, 
/**
 * The index of the first row. Absent means the rows around `around`.
 */
offset?: number, 
/**
 * An item. Absent means the end of the active branch.
 */
around?: string, 
/**
 * 200 unless given, and at most 1,000.
 */
limit?: number, };

export type ReadUsage = { 
/**
 * Milliseconds since 1970. Absent means ever.
 */
since?: number, 
/**
 * Absent means all sessions.
 */
session?: string, 
/**
 * Where the days begin, such as `Europe/Rome`. UTC unless given.
 */
timeZone?: string, };

/**
 * One thing that made a call ask, or be denied.
 */
export type Reason = { effect: EffectKind, cause: Cause, 
/**
 * The resolved path, the single command, or the tool's name. "Allow for session" covers exactly this.
 */
subject: string, };

export type Relocate = { session: string, 
/**
 * A folder. Absolute, or starting with `~`.
 */
path: string, };

export type RemoveHost = { name: string, 
/**
 * Needed for a cluster workspace. True deletes it with its volume; false leaves it in the cluster.
 */
destroy?: boolean, };

export type RemoveQueued = { session: string, id: string, };

export type RemoveWorktree = { 
/**
 * The worktree's.
 */
workspace: string, 
/**
 * The `version` of the `unsaved` that the user has agreed to lose.
 */
confirm?: string, };

export type Removed = { 
/**
 * If it is there, nothing was removed: show it, and ask again with its `version`.
 */
unsaved: Unsaved | null, };

export type Rename = { session: string, title: string, };

export type RenameFile = { workspace: string, path: string, to: string, };

export type RenameWorkspace = { workspace: string, 
/**
 * Empty brings its own name back.
 */
name: string, };

export type ResizeTerminal = { id: string, columns: number, rows: number, };

/**
 * What to do with a file that cannot be taken back cleanly. `keep` leaves all of it as it is. `revert` takes it
 * back all the same: where lines collide the older ones win, and other edits stay.
 */
export type Resolution = "keep" | "revert";

export type ResolveComment = { id: string, 
/**
 * False opens it again.
 */
resolved?: boolean, };

export type RestoreFile = { workspace: string, path: string, id: string, };

export type Retry = { session: string, 
/**
 * The session's model from now on.
 */
model?: ModelRef, };

export type Revert = { workspace: string, 
/**
 * As it was listed.
 */
file: FileChange, 
/**
 * Only this one of its `hunks`, from 0.
 */
hunk?: number, preview?: boolean, resolve?: { [key in string]: Resolution }, };

export type ReviewComment = { path: string, 
/**
 * Where `quote` starts.
 */
line: number, quote: string, 
/**
 * The lines are from the old side of the diff.
 */
removed: boolean, text: string, };

export type Rewind = { session: string, 
/**
 * A `user` item, on any branch.
 */
item: string, 
/**
 * Take back what this session has changed since. False unless given.
 */
files?: boolean, 
/**
 * True unless given.
 */
conversation?: boolean, 
/**
 * Have Pi sum up what is left behind, which takes a model request.
 */
summarize?: boolean, 
/**
 * Change nothing, and say what would change.
 */
preview?: boolean, 
/**
 * By path, for the `conflicts` of an earlier try.
 */
resolve?: { [key in string]: Resolution }, };

/**
 * A message that has left the conversation, for the composer.
 */
export type Rewound = { text: string, 
/**
 * Its images, then its other files.
 */
attachments: Array<Attachment>, 
/**
 * The files that were edited in the same lines since, or are shared with another session. With any,
 * nothing has changed.
 */
conflicts: Array<string>, 
/**
 * What has changed, or would. A conflict is shown as `revert` would leave it.
 */
files: Array<FileChange>, 
/**
 * What the rounds have changed too, and cannot be taken back.
 */
uncovered: Array<string>, 
/**
 * The new round, if there is one. `round.undo` of it is the redo.
 */
round: string | null, };

/**
 * A folder whose files belong to a workspace.
 */
export type Root = { 
/**
 * `.` for the first.
 */
path: string, name: string, 
/**
 * A folder of notes for the agent.
 */
memory: boolean, writable: boolean, };

/**
 * One step of a workspace's history. It is one commit for each repository or folder that it has changed.
 */
export type Round = { 
/**
 * It stays the same when older rounds are pruned, which `commit` does not.
 */
id: string, commit: string, kind: RoundKind, 
/**
 * For `agent`, the prompt on one line.
 */
title: string, 
/**
 * Milliseconds since 1970.
 */
time: number, 
/**
 * Whose work it is, or whose work a `rewind` took back.
 */
session: string | null, 
/**
 * The `user` item that an `agent` round answers, or that a `rewind` went back to.
 */
item: string | null, outcome: RoundOutcome | null, 
/**
 * Empty for a `baseline`.
 */
files: Array<FileChange>, 
/**
 * What has changed too, but is not kept: ignored files and folders, `.env` files and large files.
 */
leftOut: Array<string>, 
/**
 * Files that another session may have changed at the same time. Not all of them are in `files`.
 */
shared: Array<string>, 
/**
 * The ids of the rounds that a `rewind` has taken back.
 */
undoes: Array<string>, 
/**
 * A later round has taken it back, and that one still holds.
 */
undone: boolean, };

/**
 * `baseline` is a folder as it was first seen, and `user` is what changed outside any tool call.
 */
export type RoundKind = "baseline" | "user" | "agent" | "rewind";

export type RoundOutcome = "finished" | "stopped" | "failed" | "interrupted";

export type Rounds = { 
/**
 * Newest first.
 */
rounds: Array<Round>, earlier: string | null, 
/**
 * Why a root has no rounds, in sentences.
 */
notes: Array<string>, };

/**
 * `repository` is the workspace's own, where it has one. `private` is Piazza's data folder.
 */
export type RoundsPlace = "repository" | "private" | "off";

/**
 * Lets through what would ask for this reason. It never overrides a deny.
 */
export type Rule = { 
/**
 * It also covers commands that go on with more words after the subject.
 */
prefix: boolean, effect: EffectKind, cause: Cause, 
/**
 * The resolved path, the single command, or the tool's name. "Allow for session" covers exactly this.
 */
subject: string, };

export type Rules = { rules: Array<StoredRule>, };

export type Run = { 
/**
 * The prompt that it answers, and its start.
 */
item: string | null, text: string, 
/**
 * In the order of their starts. Tools may overlap.
 */
spans: Array<Span>, };

export type RunShell = { session: string, command: string, 
/**
 * Keep the command and its output out of the model's context.
 */
private?: boolean, };

/**
 * Whether Pi is there to be started.
 */
export type RuntimeStatus = { "type": "ready" } | { "type": "installing", done: number, total: number, } | { "type": "failed", problem: Problem, };

/**
 * What governs a session's next tool call.
 */
export type Safety = { preset: Preset, 
/**
 * The only tools that the model may use, or null for all.
 */
tools: Array<string> | null, 
/**
 * The workspace's, after the preset.
 */
permissions: Permissions, 
/**
 * Why commands ask although `shell` is `sandbox`.
 */
noSandbox: string | null, };

export type SaveHost = { 
/**
 * Up to 40 small letters, digits and hyphens.
 */
name: string, reach: Reach, };

export type SaveMcpServer = { workspace: string, source: McpSource, name: string, 
/**
 * A JSON merge patch of its entry, in which `••••••` keeps a value.
 */
changes: object, };

export type SaveProvider = { name: string, 
/**
 * One provider, as in Pi's `models.json`. `{}` removes it. The key and the fields that `provider.read` leaves
 * out stay as they are unless given; null removes one. `(stored)` keeps a key or a header's value.
 */
config: object, };

export type SaveSchedule = { 
/**
 * Absent for a new one.
 */
id?: string, 
/**
 * A worktree's id stands for its parent, with `worktree` set.
 */
workspace: string, prompt: string, 
/**
 * The workspace's default unless given.
 */
model?: ModelRef, 
/**
 * That of new sessions unless given.
 */
preset?: Preset, 
/**
 * Each run gets a new worktree.
 */
worktree?: boolean, 
/**
 * A command to run first in that worktree, as the user's own.
 */
setup?: string, paused?: boolean, when: When, 
/**
 * An IANA name, such as `Europe/Rome`. The hub's own unless given.
 */
timeZone?: string, };

export type Schedule = { id: string, 
/**
 * The workspace's folder.
 */
cwd: string, 
/**
 * Milliseconds since 1970. It is in the past while the last run still goes on, and null if none will come.
 */
next: number | null, 
/**
 * The last 20, newest first.
 */
runs: Array<ScheduledRun>, 
/**
 * A worktree's id stands for its parent, with `worktree` set.
 */
workspace: string, prompt: string, 
/**
 * The workspace's default unless given.
 */
model?: ModelRef, 
/**
 * That of new sessions unless given.
 */
preset?: Preset, 
/**
 * Each run gets a new worktree.
 */
worktree?: boolean, 
/**
 * A command to run first in that worktree, as the user's own.
 */
setup?: string, paused?: boolean, when: When, 
/**
 * An IANA name, such as `Europe/Rome`. The hub's own unless given.
 */
timeZone?: string, };

export type ScheduledRun = { time: number, session: string | null, 
/**
 * Why it could not start.
 */
problem: Problem | null, };

export type Schedules = { 
/**
 * Oldest first.
 */
schedules: Array<Schedule>, };

export type SearchFiles = { workspace: string, 
/**
 * Looked for as it is, unless `regex`.
 */
query: string, regex?: boolean, ignoreCase?: boolean, 
/**
 * Which files to look in, as in an ignore file. `!` leaves out.
 */
glob?: string, };

export type Secrets = { names: Array<string>, 
/**
 * Whether their key is in the system's keyring, rather than in a file that only the owner can read.
 */
keyring: boolean, };

export type SendComments = { workspace: string, session: string, };

export type SendReview = { session: string, 
/**
 * What is said of the whole. It may be empty.
 */
text: string, comments: Array<ReviewComment>, 
/**
 * A repeated key is accepted once.
 */
key?: string, };

export type SessionPage = { sessions: Array<SessionSummary>, next: string | null, total: number, 
/**
 * Files are still being read, or a host has yet to answer, so sessions and matches may be missing.
 */
indexing: boolean, };

export type SessionSummary = { id: string, 
/**
 * The id of its folder, which may be no workspace of the user's.
 */
workspace: string, title: string, cwd: string, 
/**
 * Milliseconds since 1970.
 */
updatedAt: number, state: State, 
/**
 * It began as a fork or a clone of another.
 */
forked: boolean, 
/**
 * The newest message that matches the query. Null without a query, and when only the name matches.
 */
hit: Hit | null, pinned: boolean, archived: boolean, 
/**
 * Set when a run ends. A client that shows the session clears it.
 */
unread: boolean, };

export type SetLabel = { session: string, item: string, 
/**
 * Empty removes it.
 */
label: string, };

/**
 * What is absent stays as it is.
 */
export type SetModel = { session: string, model?: ModelRef, thinking?: string, };

export type SetPreset = { session: string, preset: Preset, };

export type SetSecret = { 
/**
 * Letters, digits and `_`, as for an environment variable.
 */
name: string, value: string, };

export type SetServers = { session: string, servers: { [key in string]: McpServer }, };

export type SetSpendingLimit = { session: string, 
/**
 * In US dollars, for the whole session. Null removes it.
 */
dollars: number | null, };

export type SetTools = { session: string, 
/**
 * Null allows all.
 */
tools: Array<string> | null, };

/**
 * The contents of `settings.json` in the data folder.
 */
export type Settings = { 
/**
 * What Enter does in the web app while a run is on.
 */
enter: Mode, 
/**
 * The preset of new sessions.
 */
preset: Preset, 
/**
 * The `pi` executable to run: absolute, starting with `~`, or a name on the `PATH`. Empty means the pinned one.
 */
pi: string, 
/**
 * While it is `pending`, the web app leads a user who has no provider through setting one up.
 */
firstRun: FirstRun, 
/**
 * How long an idle Pi process or browser page is kept.
 */
idleMinutes: number, 
/**
 * How many idle Pi processes are kept, besides the spare.
 */
maxIdle: number, 
/**
 * How long a compaction or a branch summary may take.
 */
compactionMinutes: number, 
/**
 * How much the rounds of one folder may take. Past that, the older half is pruned.
 */
roundsMegabytes: number, 
/**
 * `provider/id` of a cheap model for titles, suggested prompts and commit messages. Empty for none.
 */
helperModel: string, 
/**
 * Whether it suggests a next prompt after each run.
 */
suggestPrompts: boolean, 
/**
 * `provider/id` of the model that makes images. Empty for the first that has credentials.
 */
imageModel: string, 
/**
 * A URL that notices are posted to as plain text, with the headers that ntfy reads. Empty for none.
 */
webhook: string, webhookOn: Array<NoticeKind>, 
/**
 * The address that `update.check` reads. Empty for the one that the build was given, if any.
 */
updateFeed: string, 
/**
 * The effects of tools that are not built into Pi, by name. Paths are taken from the input `path`, and
 * commands from `command`.
 */
toolEffects: { [key in string]: Array<EffectKind> }, 
/**
 * More skills, for every workspace. Absolute, or starting with `~`.
 */
skillPaths: Array<string>, 
/**
 * Folders of long-lived notes, for every workspace. Absolute, or starting with `~`.
 */
memory: { [key in string]: Memory }, 
/**
 * MCP servers, for every workspace.
 */
mcp: { [key in string]: McpServer }, };

/**
 * A message's place among those that follow the same one.
 */
export type Siblings = { 
/**
 * Counts from 1, oldest first.
 */
index: number, count: number, 
/**
 * For `session.move` with `tip`.
 */
previous: string | null, next: string | null, };

/**
 * A file as it was at some time.
 */
export type Side = { 
/**
 * Names its content, for the `diff` methods.
 */
version: string, mode: FileMode, };

/**
 * The models that have credentials, among the user's own providers.
 */
export type SideModels = { chat: Array<ModelRef>, image: Array<ModelRef>, };

/**
 * Give one of `code`, `password` and `passkey`.
 */
export type SignIn = { 
/**
 * The single-use code of a sign-in link.
 */
code?: string, password?: string, passkey?: Assertion, 
/**
 * What to call this device in the list, such as "Firefox on Android".
 */
name?: string, };

export type SignInOptions = { 
/**
 * Whether a password is set.
 */
password: boolean, 
/**
 * Whether a passkey has been added.
 */
passkeys: boolean, 
/**
 * A WebAuthn challenge in base64url, good for one use within five minutes.
 */
challenge: string, };

export type SignedIn = { 
/**
 * Send it as `Authorization: Bearer <token>`, or as the WebSocket subprotocol `token.<token>`
 * after the subprotocol `piazza`.
 */
token: string, };

export type Snapshot = { id: string, workspace: string, cwd: string, 
/**
 * The number of the last patch that this snapshot includes.
 */
seq: number, 
/**
 * Items of the active branch, oldest first.
 */
items: Array<Item>, 
/**
 * The `before` that reads the page before this one, or null at the start.
 */
earlier: string | null, 
/**
 * The `after` that reads the page after this one, or null at the end.
 */
later: string | null, extensionUi: ExtensionUi, 
/**
 * Pi's name for the session, or the start of its first prompt. Empty for a new session.
 */
title: string, state: State, 
/**
 * What a running session is doing, when it is not the model or a tool that works.
 */
activity: Activity | null, 
/**
 * Why the session is held.
 */
problem: Problem | null, 
/**
 * Messages that are stored and have not reached the transcript yet, oldest first.
 */
queue: Array<Queued>, approvals: Array<Approval>, dialogs: Array<Dialog>, usage: Usage, safety: Safety, 
/**
 * The model that Pi runs; until Pi is started, the last one in the file.
 */
model: ModelRef | null, 
/**
 * The thinking level that Pi runs, which may not be the one asked for.
 */
thinking: string | null, 
/**
 * The size of the model's context in tokens, once a running Pi has reported it.
 */
contextWindow: number | null, marks: Marks, 
/**
 * The run is held once `usage.cost` has reached so many US dollars.
 */
spendingLimit: number | null, 
/**
 * What the helper model thinks the user may say next. Only while the session is idle.
 */
suggestion: string | null, 
/**
 * The session's folder is not there. `session.relocate` names another.
 */
folderGone: boolean, 
/**
 * What is wrong with the file, in sentences. `session.fork` makes a repaired copy.
 */
damage: Array<string>, 
/**
 * The file has been moved to the trash or removed, and the session takes no more messages.
 */
deleted: boolean, };

/**
 * `search` is a guess, from the element's text or attributes.
 */
export type SourceClue = "attribute" | "react" | "vue" | "svelte" | "search";

export type Span = { kind: SpanKind, 
/**
 * The model of a request, the name of a tool, or the cause of a retry.
 */
name: string, 
/**
 * Milliseconds since 1970.
 */
start: number, 
/**
 * Null while it lasts.
 */
end: number | null, 
/**
 * When a request's first token came. Decode speed is `tokens` over the time from then to `end`.
 */
firstToken: number | null, 
/**
 * A request's output.
 */
tokens: number | null, failed: boolean, };

/**
 * `waiting` is for the user. A tool's span starts once it has been allowed.
 */
export type SpanKind = "request" | "tool" | "waiting" | "retry" | "compaction";

/**
 * What the agent says with its `speak` tool. It goes to one connection.
 */
export type Speech = { session: string, text: string, };

export type Ssh = { 
/**
 * As `ssh` takes it: `user@host`, `ssh://user@host:port`, or a name from `~/.ssh/config`.
 */
destination: string, 
/**
 * Where `piazza` is there, if it is not on the `PATH`.
 */
program?: string, };

/**
 * Whether something takes effect, or why not. `offInPi` is by Pi's own settings, `replaced` by another of its
 * name, and `untrusted` waits for the user's trust.
 */
export type Standing = "on" | "off" | "offInPi" | "replaced" | "untrusted" | "invalid";

export type StartRun = { 
/**
 * The workspace's absolute path.
 */
path: string, text: string, 
/**
 * The session to go on with. Absent means a new one, or with `resume` the workspace's newest.
 */
session?: string, resume: boolean, 
/**
 * `provider/id`.
 */
model?: string, thinking?: string, 
/**
 * Allow what would ask. Without it, that is refused.
 */
autoApprove: boolean, trust: boolean, 
/**
 * Fail the run if the model wants more requests than this.
 */
maxTurns?: number, 
/**
 * The environment of Pi and its commands.
 */
env: { [key in string]: string }, };

/**
 * `waiting` is for an approval or a dialog; `held` follows a failed or interrupted run.
 */
export type State = "idle" | "running" | "waiting" | "held";

/**
 * Everything about a session but its items and what extensions draw.
 */
export type Status = { 
/**
 * Pi's name for the session, or the start of its first prompt. Empty for a new session.
 */
title: string, state: State, 
/**
 * What a running session is doing, when it is not the model or a tool that works.
 */
activity: Activity | null, 
/**
 * Why the session is held.
 */
problem: Problem | null, 
/**
 * Messages that are stored and have not reached the transcript yet, oldest first.
 */
queue: Array<Queued>, approvals: Array<Approval>, dialogs: Array<Dialog>, usage: Usage, safety: Safety, 
/**
 * The model that Pi runs; until Pi is started, the last one in the file.
 */
model: ModelRef | null, 
/**
 * The thinking level that Pi runs, which may not be the one asked for.
 */
thinking: string | null, 
/**
 * The size of the model's context in tokens, once a running Pi has reported it.
 */
contextWindow: number | null, marks: Marks, 
/**
 * The run is held once `usage.cost` has reached so many US dollars.
 */
spendingLimit: number | null, 
/**
 * What the helper model thinks the user may say next. Only while the session is idle.
 */
suggestion: string | null, 
/**
 * The session's folder is not there. `session.relocate` names another.
 */
folderGone: boolean, 
/**
 * What is wrong with the file, in sentences. `session.fork` makes a repaired copy.
 */
damage: Array<string>, 
/**
 * The file has been moved to the trash or removed, and the session takes no more messages.
 */
deleted: boolean, };

export type StopHub = { 
/**
 * Interrupt runs instead of waiting for them.
 */
now?: boolean, };

export type Stopped = { 
/**
 * The texts of the queued messages, none of which is sent.
 */
returned: Array<string>, 
/**
 * What was attached to them.
 */
attachments: Array<Attachment>, };

export type StoredRule = { id: string, workspace: string, createdAt: number, 
/**
 * It also covers commands that go on with more words after the subject.
 */
prefix: boolean, effect: EffectKind, cause: Cause, 
/**
 * The resolved path, the single command, or the tool's name. "Allow for session" covers exactly this.
 */
subject: string, };

export type Subscribe = { session: string, 
/**
 * The last patch that the client has. It gets those after it, or a snapshot if they are gone.
 */
after?: number, };

export type SuggestCommit = { workspace: string, 
/**
 * A root in the repository. `cwd` unless given.
 */
root?: string, };

export type SuggestedCommit = { message: string, };

export type Switch = { 
/**
 * True unless given.
 */
enabled?: boolean, };

export type SwitchMcpServer = { workspace: string, source: McpSource, name: string, enabled: boolean, };

export type Task = { 
/**
 * Rises at every change.
 */
revision: number, state: TaskState, 
/**
 * The last 500, oldest first.
 */
steps: Array<TaskStep>, 
/**
 * What it waits for. It may go away unanswered.
 */
question: Question | null, 
/**
 * Why it has failed.
 */
problem: Problem | null, };

export type TaskState = "running" | "done" | "failed" | "cancelled";

export type TaskStep = { text: string, 
/**
 * A page for the user to open.
 */
url?: string, 
/**
 * A code to enter there.
 */
code?: string, 
/**
 * How long the step took.
 */
milliseconds?: number, 
/**
 * Why it failed, if the task goes on without it.
 */
failure?: string, };

export type Terminal = { id: string, workspace: string, 
/**
 * The name of its shell.
 */
title: string, };

export type TerminalFeature = "header" | "footer" | "editor" | "autocomplete" | "keys" | "shortcuts" | "entries" | "theme" | "indicator" | "thinkingLabel" | "toolExpansion";

export type TerminalOutput = { 
/**
 * Base64.
 */
data: string, offset: number, 
/**
 * `data` is all that is kept, and replaces what the client has. Its questions to the terminal are taken out.
 */
replay: boolean, 
/**
 * The shell's exit code, once it has ended and nothing is left to read.
 */
exitCode: number | null, };

export type Terminals = { 
/**
 * Oldest first.
 */
terminals: Array<Terminal>, };

export type TestModel = { 
/**
 * `provider/id`. Pi's default unless given.
 */
model?: string, };

export type TestNotice = { route: NoticeRoute, };

export type Timeline = { 
/**
 * Up to 20 of the runs that Piazza has seen, newest first.
 */
runs: Array<Run>, earlier: string | null, };

export type Timing = { when: When, 
/**
 * An IANA name, such as `Europe/Rome`. The hub's own unless given.
 */
timeZone?: string, };

/**
 * `file.restore` takes `id`, for 30 days.
 */
export type Trashed = { id: string, };

/**
 * Some rows of the tree. The active branch has depth 0. Any other is listed right after the row that it leaves,
 * one level deeper, so every lane left of a row's own passes through that row.
 */
export type Tree = { nodes: Array<Node>, 
/**
 * The index of the first of `nodes`.
 */
offset: number, total: number, 
/**
 * The index of the row that `around` names.
 */
focus: number, };

export type Trust = { workspace: string, 
/**
 * The `version` whose claims the user has seen. If they have changed since, nothing is trusted.
 */
version: string, };

export type UndoRound = { workspace: string, 
/**
 * Undoing a `rewind` is a redo.
 */
round: string, 
/**
 * Change nothing, and say what would change.
 */
preview?: boolean, 
/**
 * By path, for the `conflicts` of an earlier try.
 */
resolve?: { [key in string]: Resolution }, };

export type Undone = { 
/**
 * The files that were edited in the same lines since, or are shared with another session. With any,
 * nothing has changed.
 */
conflicts: Array<string>, 
/**
 * What has changed, or would. A conflict is shown as `revert` would leave it.
 */
files: Array<FileChange>, 
/**
 * What the rounds have changed too, and cannot be taken back.
 */
uncovered: Array<string>, 
/**
 * The new round, if there is one. `round.undo` of it is the redo.
 */
round: string | null, };

/**
 * What is only in a worktree.
 */
export type Unsaved = { 
/**
 * Changed or untracked files.
 */
uncommitted: Array<string>, 
/**
 * Ignored files and folders.
 */
ignored: Array<string>, 
/**
 * The titles of the commits that no other branch has.
 */
unmerged: Array<string>, 
/**
 * Names all this, for `worktree.remove`.
 */
version: string, };

export type Update = { 
/**
 * The version that is running.
 */
current: string, latest: string, isNewer: boolean, installation: Installation, 
/**
 * The shell command that installs it. Null if it is not newer, or has no package for this system.
 */
command: string | null, 
/**
 * The address of its release notes.
 */
notes: string, };

export type Upload = { 
/**
 * Absent for the first chunk; then the id that it returned.
 */
id?: string, name: string, 
/**
 * The next chunk, in base64.
 */
data: string, 
/**
 * More chunks follow.
 */
more?: boolean, };

export type UploadFile = { workspace: string, path: string, 
/**
 * Base64.
 */
data: string, 
/**
 * What the first chunk returned.
 */
id?: string, 
/**
 * Another chunk follows.
 */
more?: boolean, };

/**
 * Tokens, and their cost in US dollars.
 */
export type Usage = { input: number, output: number, cacheRead: number, cacheWrite: number, cost: number, 
/**
 * The size of the last turn, never a sum. 0 after a compaction, until the next answer.
 */
context: number, };

export type UsageReport = { 
/**
 * One for each day, model and folder with any use, oldest first.
 */
rows: Array<UsageRow>, 
/**
 * Files are still being read, so the sums may be too low.
 */
indexing: boolean, };

/**
 * The cache hit rate is `cacheRead` over the sum of `input`, `cacheRead` and `cacheWrite`.
 */
export type UsageRow = { 
/**
 * `2026-01-31`.
 */
day: string, 
/**
 * `provider/id`. Empty where Pi has not noted it.
 */
model: string, workspace: string, cwd: string, requests: number, input: number, output: number, cacheRead: number, cacheWrite: number, cost: number, 
/**
 * Tokens that the request before had sent, and that were not read from the cache. A request counts only
 * with more than 1,024. Null where the provider's figures cannot tell.
 */
rebilled: number | null, };

export type UsePage = { session: string, input: PageInput, 
/**
 * Say yes to a `confirm()` that this brings up. Otherwise it is dismissed.
 */
acceptDialog?: boolean, };

export type Versions = { piazza: string, 
/**
 * Null until Pi is installed.
 */
pi: string | null, 
/**
 * The JavaScript runtime that runs Pi, such as `bun 1.5.0`. Null when that is not known.
 */
runtime: string | null, 
/**
 * `PIAZZA_PI`, which outranks the setting `pi`.
 */
forcedPi?: string, };

export type Voice = { input?: boolean, output?: boolean, };

/**
 * The workspace's switches.
 */
export type VoiceSwitches = { input: boolean, output: boolean, };

export type Watch = { workspace: string, 
/**
 * The files and the folders that are shown. At most 1,000.
 */
paths: Array<string>, };

export type When = { "type": "once", at: string, } | { "type": "cron", expression: string, };

/**
 * Only `shell` may be `sandbox`.
 */
export type WishedPermissions = { files?: Permission, shell?: Permission, git?: Permission, network?: Permission, };

export type Workspace = { id: string, name: string, cwd: string, 
/**
 * The workspace file, if there is one.
 */
file: string | null, 
/**
 * Those in force that are not hidden: `cwd`, the further roots, then the memory folders.
 */
roots: Array<Root>, 
/**
 * Whether there are no `claims`.
 */
trusted: boolean, 
/**
 * Whether the user has trusted anything here, so that there is trust to take back.
 */
granted: boolean, 
/**
 * What waits for the user's trust, and has no effect until then.
 */
claims: Array<Claim>, 
/**
 * Names the present claims, for `workspace.trust`.
 */
version: string, 
/**
 * Those in force.
 */
permissions: Permissions, voice: VoiceSwitches, warnings: Array<string>, 
/**
 * If Piazza has made it for a session. Then it is not in `workspace.list`, and its sessions are listed with its
 * parent's too.
 */
worktree: Worktree | null, };

/**
 * A Piazza workspace. Paths are relative to this file, and `~` is the home folder.
 */
export type WorkspaceFile = { 
/**
 * Always 1.
 */
version?: number, name?: string, 
/**
 * The folder that the agent works in.
 */
cwd?: string, 
/**
 * More roots.
 */
context?: Array<ContextRoot>, 
/**
 * Added to the agent's system prompt.
 */
instructions?: Array<string>, 
/**
 * Folders or files with more skills.
 */
skillPaths?: Array<string>, 
/**
 * By name. A skill, prompt template or extension that is not named is on.
 */
skills?: { [key in string]: Switch }, prompts?: { [key in string]: Switch }, 
/**
 * By the name of the file without its ending, of the folder, or of the package.
 */
extensions?: { [key in string]: Switch }, 
/**
 * MCP servers, by name. An entry with only `enabled` switches the app's of that name.
 */
mcp?: { [key in string]: McpServer }, 
/**
 * Folders of long-lived notes, by name. An entry without a path changes the app's of that name.
 */
memory?: { [key in string]: Memory }, permissions?: WishedPermissions, 
/**
 * For new sessions.
 */
model?: DefaultModel, 
/**
 * Where the history of changes is kept. In a repository, `git log --all` and `git push --mirror` show the prompts.
 */
rounds?: RoundsPlace, 
/**
 * The command that is proposed for setting up a new worktree.
 */
worktreeSetup?: string, 
/**
 * `input` is dictation; `output` is reading aloud and the `speak` tool. Each is true unless given.
 */
voice?: Voice, };

export type WorkspaceSettings = { 
/**
 * The file as it is written, with the older spellings of its keys brought up to date. Empty without a file.
 */
settings: WorkspaceFile, };

export type Workspaces = { 
/**
 * The most recently used first.
 */
workspaces: Array<Workspace>, };

export type Worktree = { 
/**
 * Its own id as a workspace.
 */
workspace: string, parent: string, cwd: string, branch: string, 
/**
 * The session that it was made for.
 */
session: string, 
/**
 * The same for those that were given one prompt to compare.
 */
group: string | null, model: ModelRef | null, 
/**
 * Milliseconds since 1970.
 */
createdAt: number, };

/**
 * How far a worktree's session has come.
 */
export type WorktreeStatus = { state: State, usage: Usage, 
/**
 * The last answer.
 */
text: string, 
/**
 * The branch that `worktree.merge` would merge into. Null if the parent's HEAD is detached.
 */
target: string | null, unsaved: Unsaved, };

export type Worktrees = { 
/**
 * Oldest first.
 */
worktrees: Array<Worktree>, };

export type WriteFile = { workspace: string, path: string, text: string, 
/**
 * As it was read. Absent or empty makes a new file.
 */
version?: string, };

export type WritePiDefaults = { model?: ModelRef, thinking?: string, autoCompact?: boolean, autoRetry?: boolean, };

export type WriteSettings = { enter?: Mode, preset?: Preset, 
/**
 * Refused unless it runs.
 */
pi?: string, firstRun?: FirstRun, idleMinutes?: number, maxIdle?: number, compactionMinutes?: number, roundsMegabytes?: number, helperModel?: string, suggestPrompts?: boolean, imageModel?: string, webhook?: string, webhookOn?: Array<NoticeKind>, updateFeed?: string, skillPaths?: Array<string>, 
/**
 * Only the named ones change. Null removes one.
 */
memory?: { [key in string]: Memory | null }, 
/**
 * A JSON merge patch of the MCP servers: objects are merged, lists are replaced, and null removes a key.
 */
mcp?: object, };

export type WriteTerminal = { id: string, 
/**
 * Base64.
 */
data: string, };

export type Written = { version: string, };

export type Methods = {
  /** Trades a link's code, the password or a passkey for a device token. Needs no credential. */
  "auth.signIn": { params: SignIn; result: SignedIn };
  /** Says how one can sign in, with a challenge for using or adding a passkey. Needs no credential. */
  "auth.options": { params: Empty; result: SignInOptions };
  /** Makes a single-use link that pairs another device. */
  "auth.link": { params: Empty; result: Link };
  /** Adds a passkey for the origin that the request comes from. */
  "passkey.add": { params: AddPasskey; result: Empty };
  /** Lists the signed-in devices and the passkeys. */
  "device.list": { params: Empty; result: Devices };
  /** Signs a device out and closes its connections, or removes a passkey. */
  "device.revoke": { params: ById; result: Empty };
  /** Does nothing, so that a client can tell whether its connection is alive. */
  "hub.ping": { params: Empty; result: Empty };
  /** Returns the versions of Piazza, Pi and the JavaScript runtime. */
  "hub.version": { params: Empty; result: Versions };
  /** Sends `hub.status` now and at every change. Needs a connection. */
  "hub.subscribe": { params: Empty; result: Empty };
  /** Serves HTTP for as long as this connection lasts. Only over the local socket. */
  "hub.listen": { params: Listen; result: Listening };
  /** Ends the hub once no run is on. The connection may close before the reply. Only over the local socket. */
  "hub.stop": { params: StopHub; result: Empty };
  /** Reads the update feed, which nothing else does, and says how to install a newer release. */
  "update.check": { params: Empty; result: Update };
  /** Installs Pi if it is missing, and replies when that is done. */
  "runtime.install": { params: Empty; result: Empty };
  /** Returns Piazza's own settings. */
  "settings.read": { params: Empty; result: Settings };
  /** Changes the given settings, and keeps the rest of the file as it is. */
  "settings.write": { params: WriteSettings; result: Settings };
  /** Lists the rules that "Always allow" has stored. */
  "rule.list": { params: MaybeInWorkspace; result: Rules };
  /** Removes a rule. */
  "rule.revoke": { params: ById; result: Empty };
  /** Returns the gate's last 200 decisions. */
  "decision.list": { params: MaybeInWorkspace; result: Decisions };
  /** Lists the commands of which something still runs. */
  "process.list": { params: MaybeInWorkspace; result: Processes };
  /** Ends a command and all that it started, and replies once they are gone. */
  "process.end": { params: ById; result: Empty };
  /** Stores a secret, or replaces it. Nothing ever returns its value. */
  "secret.set": { params: SetSecret; result: Empty };
  /** Lists the secrets' names. */
  "secret.list": { params: Empty; result: Secrets };
  /** Removes a secret. */
  "secret.remove": { params: ByName; result: Empty };
  /** Returns a task. With `after`, it waits up to 20 seconds for a change. */
  "task.read": { params: ReadTask; result: Task };
  /** Answers a task's question. */
  "task.answer": { params: AnswerTask; result: Empty };
  /** Ends a task. */
  "task.cancel": { params: ById; result: Empty };
  /** Returns up to 1 MB of a download. */
  "download.read": { params: ReadDownload; result: Chunk };
  /** Stores a file for a prompt, in chunks. With the last one an image is checked, and scaled or refused. */
  "attachment.upload": { params: Upload; result: Attachment };
  /** Lists the other machines whose workspaces this Piazza shows. */
  "host.list": { params: Empty; result: Hosts };
  /** Adds a host, or changes how it is reached, and starts to connect. A cluster workspace is created. */
  "host.save": { params: SaveHost; result: Host };
  /** Connects to a host now, or wakes it, and replies when that is done. */
  "host.connect": { params: ByName; result: Host };
  /** Takes a host off the list. Its runs go on. */
  "host.remove": { params: RemoveHost; result: Empty };
  /** Says that this connection is another Piazza's, which is told nothing of this one's hosts. */
  "hub.link": { params: Empty; result: Versions };
  /** Lists every provider that Pi knows, and where its credential comes from. Nothing returns a credential. */
  "provider.list": { params: Empty; result: Providers };
  /** Starts a task that signs in, or asks for a key, and stores the credential where `pi` does. */
  "provider.login": { params: LogIn; result: Created };
  /** Removes a provider's credential from Pi's `auth.json`. */
  "provider.logout": { params: ByName; result: Empty };
  /** Returns a provider's entry in Pi's `models.json`, without its secrets. */
  "provider.read": { params: ByName; result: ProviderEntry };
  /** Writes a provider into Pi's `models.json`, and keeps the rest of the file as it is. */
  "provider.save": { params: SaveProvider; result: Empty };
  /** Asks an endpoint for its models. */
  "provider.discover": { params: DiscoverModels; result: Discovered };
  /** Looks for Ollama, LM Studio and llama.cpp on their usual loopback ports. */
  "provider.findLocal": { params: Empty; result: LocalServers };
  /** Returns Pi's default model and level, and whether it compacts and retries by itself. Never starts Pi. */
  "defaults.read": { params: Empty; result: PiDefaults };
  /** Changes the given ones, for `pi` too. */
  "defaults.write": { params: WritePiDefaults; result: PiDefaults };
  /** Lists a folder's subfolders, for choosing a workspace. */
  "folder.list": { params: ListFolders; result: Folders };
  /** Opens a folder or a workspace file, and makes it the most recently used one. */
  "workspace.open": { params: OpenWorkspace; result: Workspace };
  /** Returns a workspace as its files are now. */
  "workspace.read": { params: InWorkspace; result: Workspace };
  /** Lets a workspace's claims take effect. */
  "workspace.trust": { params: Trust; result: Workspace };
  /** Lists the workspaces that have been opened. */
  "workspace.list": { params: Empty; result: Workspaces };
  /** Gives a workspace the name that Piazza shows for it. */
  "workspace.rename": { params: RenameWorkspace; result: Workspace };
  /** Takes a workspace off the list. Its sessions and files stay. */
  "workspace.remove": { params: InWorkspace; result: Empty };
  /** Writes a new workspace file into a folder, and opens it. */
  "workspace.create": { params: CreateWorkspace; result: Workspace };
  /** Clones a repository into a new folder with the user's git, and opens it. */
  "workspace.clone": { params: CloneWorkspace; result: Workspace };
  /** Returns what the workspace file says. */
  "workspace.settings": { params: InWorkspace; result: WorkspaceSettings };
  /** Changes the workspace file, or makes one, and keeps the rest of it as it is. What it widens is trusted. */
  "workspace.configure": { params: Configure; result: Workspace };
  /** Lists one folder. */
  "file.list": { params: AtPath; result: Listing };
  /** Returns what differs from the last commit. */
  "file.status": { params: InWorkspace; result: GitStatus };
  /** Reads a file. */
  "file.read": { params: AtPath; result: FileContent };
  /** Saves text with the file's encoding, line ends and mode. A `conflict` if the file has changed since it was read. */
  "file.write": { params: WriteFile; result: Written };
  /** Makes a folder, and those above it. */
  "file.makeFolder": { params: AtPath; result: Empty };
  /** Moves a file or a folder. It never replaces another. */
  "file.rename": { params: RenameFile; result: Empty };
  /** Moves a file or a folder to Piazza's trash. */
  "file.delete": { params: AtPath; result: Trashed };
  /** Brings a file or a folder back from the trash. */
  "file.restore": { params: RestoreFile; result: Empty };
  /** Makes a new file of up to 100 MB, from chunks. */
  "file.upload": { params: UploadFile; result: Created };
  /** Prepares a file's bytes for `download.read`. */
  "file.download": { params: AtPath; result: Download };
  /** Opens a file with `PIAZZA_EDITOR`, on the hub's machine. */
  "file.edit": { params: EditFile; result: Empty };
  /** Sends `file.changed` for these paths, in place of those last given for the workspace. Needs a connection. */
  "file.watch": { params: Watch; result: Empty };
  /** Finds files by some letters of their paths. Ignore files are honoured. */
  "file.find": { params: Query; result: FoundPaths };
  /** Finds lines in all roots, by path and line. Ignore files are honoured. */
  "file.search": { params: SearchFiles; result: Matches };
  /** Finds the files that best fit some words, each with its best line. */
  "index.search": { params: Query; result: Matches };
  /** Says how far the workspace's full-text index is. The first call starts it. */
  "index.status": { params: InWorkspace; result: IndexStatus };
  /** Starts the workspace's full-text index anew. */
  "index.rebuild": { params: InWorkspace; result: Empty };
  /** Comments on a file, and tells a session: as steering during a run, and otherwise as the next message. */
  "comment.add": { params: AddComment; result: Created };
  /** Sends a workspace's drafts to a session, as one message. */
  "comment.send": { params: SendComments; result: Empty };
  /** Lists a workspace's comments, each where its quote is now. */
  "comment.list": { params: InWorkspace; result: Comments };
  /** Closes a comment. */
  "comment.resolve": { params: ResolveComment; result: Empty };
  /** Removes a comment. */
  "comment.remove": { params: ById; result: Empty };
  /** Starts the user's shell in a workspace. It is never gated, and lasts until it is closed or the hub ends. */
  "terminal.open": { params: OpenTerminal; result: Terminal };
  /** Lists a workspace's terminals. */
  "terminal.list": { params: InWorkspace; result: Terminals };
  /** Returns a terminal's output. With `after`, it waits up to 20 seconds for more. */
  "terminal.read": { params: ReadTerminal; result: TerminalOutput };
  /** Types into a terminal. */
  "terminal.write": { params: WriteTerminal; result: Empty };
  /** Changes a terminal's size. */
  "terminal.resize": { params: ResizeTerminal; result: Empty };
  /** Ends a terminal and all that it has started. */
  "terminal.close": { params: ById; result: Empty };
  /** Lists the skills, prompt templates and extensions that Pi finds for a workspace. It runs none of them. */
  "resource.list": { params: InWorkspace; result: PiResources };
  /** Returns the text of a listed resource. */
  "resource.read": { params: AtPath; result: PiResourceText };
  /** Loads the extensions that are on, in a Pi of their own, and returns those that fail. */
  "resource.check": { params: InWorkspace; result: BrokenExtensions };
  /** Has every session load its resources and connect to its MCP servers anew before its next run. */
  "resource.reload": { params: Empty; result: Empty };
  /** Sets `disable-model-invocation` in a skill's file. */
  "skill.hide": { params: HideSkill; result: Empty };
  /** Deletes a skill's file, and no other. */
  "skill.delete": { params: AtPath; result: Empty };
  /** Lists the user's and the project's Pi packages. */
  "package.list": { params: InWorkspace; result: PiPackages };
  /** Installs a package. Returns the id of a task. */
  "package.install": { params: ChangePackage; result: Created };
  /** Updates a package. Returns the id of a task. */
  "package.update": { params: ChangePackage; result: Created };
  /** Removes a package. Returns the id of a task. */
  "package.remove": { params: ChangePackage; result: Created };
  /** Lists a workspace's MCP servers from all sources. It starts none of them. */
  "mcp.list": { params: InWorkspace; result: McpServers };
  /** Adds an MCP server, or changes one. */
  "mcp.save": { params: SaveMcpServer; result: Empty };
  /** Switches an MCP server: one of Pi's in its own file, any other for this workspace. */
  "mcp.switch": { params: SwitchMcpServer; result: Empty };
  /** Removes an MCP server from its source. */
  "mcp.remove": { params: AtMcpServer; result: Empty };
  /** Connects to an MCP server that is on, lists its tools, and disconnects. */
  "mcp.check": { params: AtMcpServer; result: McpStatus };
  /** Lists a workspace's rounds, newest first. */
  "round.list": { params: ListRounds; result: Rounds };
  /** Takes one round back, and keeps what has been changed since. */
  "round.undo": { params: UndoRound; result: Undone };
  /** Forgets all but the newest rounds. Files stay as they are. */
  "round.prune": { params: PruneRounds; result: Empty };
  /** Lists the files that differ. */
  "diff.list": { params: ListDiff; result: Diff };
  /** Compares two sides of a file. A `conflict` if a side was on disk and has changed. */
  "diff.read": { params: ReadDiff; result: FileDiff };
  /** Prepares one side of a file for `download.read`. */
  "diff.download": { params: DownloadSide; result: Download };
  /** Takes back a file's change or one hunk of it, as a round. Later edits stay. */
  "diff.revert": { params: Revert; result: Undone };
  /** Sends comments on a diff to a session, as one message. */
  "review.send": { params: SendReview; result: Empty };
  /** Lists a workspace's repositories. */
  "git.list": { params: InWorkspace; result: GitRepositories };
  /** Adds files to git's index, with the user's filters. */
  "git.stage": { params: AtPaths; result: Empty };
  /** Makes files in git's index as they are in the last commit. */
  "git.unstage": { params: AtPaths; result: Empty };
  /** Commits what is staged, with the user's hooks and signing. */
  "git.commit": { params: Commit; result: Committed };
  /** Makes worktrees from the last commit, each with a branch and a session of its own. */
  "worktree.create": { params: CreateWorktrees; result: Worktrees };
  /** Lists the worktrees that Piazza has made. */
  "worktree.list": { params: MaybeInWorkspace; result: Worktrees };
  /** Says what a worktree's session has cost, and what is only in the worktree. */
  "worktree.status": { params: InWorkspace; result: WorktreeStatus };
  /** Commits what is uncommitted in a worktree, and merges its branch into the parent's. The worktree stays. */
  "worktree.merge": { params: MergeWorktree; result: Merged };
  /** Stops a worktree's sessions, moves them to the parent, and removes it with its branch. */
  "worktree.remove": { params: RemoveWorktree; result: Removed };
  /** Checks the runtime, git, the browser, the sandbox and the data folder. Starts Pi. */
  "hub.check": { params: Empty; result: Checkup };
  /** Starts a task that tries a JSON answer, tool rounds and a history on a model. Each is a step with its time. */
  "model.test": { params: TestModel; result: Created };
  /** Lists the models that `helperModel` and `imageModel` can name. Starts Pi. */
  "helper.models": { params: Empty; result: SideModels };
  /** Has the helper model write a commit message for what is staged. */
  "git.suggestMessage": { params: SuggestCommit; result: SuggestedCommit };
  /** Returns what is stored of Azure's endpoint and deployments. */
  "azure.read": { params: Empty; result: AzureSetup };
  /** Replaces that, for `pi` too. Azure needs a key first. */
  "azure.write": { params: AzureSetup; result: AzureSetup };
  /** Says which browser the agent has, or why it has none. */
  "browser.status": { params: InWorkspace; result: BrowserStatus };
  /** Ends a workspace's browser, and removes its profile with all sign-ins. */
  "browser.clear": { params: InWorkspace; result: Empty };
  /** Returns a picture of a session's page. With `after`, it waits up to 20 seconds for a change. */
  "browser.frame": { params: ReadFrame; result: BrowserFrame };
  /** Clicks, types or goes somewhere in a session's page, as the user. */
  "browser.input": { params: UsePage; result: Empty };
  /** Lets the pages of the session's workspace reach some public hosts from now on. */
  "browser.allow": { params: AllowHosts; result: Empty };
  /** Takes a new picture of a page, with the places of its elements. */
  "browser.capture": { params: CapturePage; result: PageCapture };
  /** Describes an element of that picture, and finds its source. */
  "browser.pick": { params: PickElement; result: PickedElement };
  /** Says what this connection's user sees, and asks for `hub.notice` and `session.speech`. Needs a connection. */
  "presence.set": { params: Presence; result: Empty };
  /** Takes a `hub.notice` on. After five seconds this fails, and the device gets the notice by push. */
  "notice.confirm": { params: ById; result: Empty };
  /** Sends a notice, and fails if it is not taken. */
  "notice.test": { params: TestNotice; result: Empty };
  /** Returns the key that a browser subscribes with. */
  "push.key": { params: Empty; result: PushKey };
  /** Stores a Web Push subscription for this device, or changes it. */
  "push.subscribe": { params: PushTarget; result: Empty };
  /** Removes one. */
  "push.unsubscribe": { params: ByEndpoint; result: Empty };
  /** Lists schedules. */
  "schedule.list": { params: MaybeInWorkspace; result: Schedules };
  /** Adds a schedule, or replaces one. */
  "schedule.save": { params: SaveSchedule; result: Schedule };
  /** Removes a schedule. Its sessions stay. */
  "schedule.remove": { params: ById; result: Empty };
  /** Runs a schedule now, besides its times. Returns the session's id. */
  "schedule.run": { params: ById; result: Created };
  /** Returns the next times of a schedule that need not be saved. */
  "schedule.preview": { params: Timing; result: NextTimes };
  /** Lists or searches the sessions that have a message, newest first. */
  "session.list": { params: ListSessions; result: SessionPage };
  /** Makes an empty session. Never starts Pi. */
  "session.create": { params: InWorkspace; result: Created };
  /** Returns the id of the session in a file, wherever that file is. */
  "session.open": { params: OpenSession; result: Created };
  /** Returns a page of the transcript and the session's state. Never starts Pi. */
  "session.read": { params: ReadSession; result: Snapshot };
  /** Sends `session.snapshot`, then a `session.patch` for every change. Needs a connection. */
  "session.subscribe": { params: Subscribe; result: Empty };
  /** Ends this connection's subscription to a session. */
  "session.unsubscribe": { params: InSession; result: Empty };
  /** Queues a message for the agent. Replies once it is stored; the answer arrives as patches. */
  "session.prompt": { params: Prompt; result: Empty };
  /** Ends the run, compaction, retry wait or user command, and empties the queue. Replies once it has ended. */
  "session.stop": { params: InSession; result: Stopped };
  /** Tries a held run again. */
  "session.retry": { params: Retry; result: Empty };
  /** Gives up on a held run, and lets the queue go on. */
  "session.skip": { params: InSession; result: Empty };
  /** Starts a command of the user's own, which is never gated. Its output arrives as a `shell` item. */
  "session.shell": { params: RunShell; result: Empty };
  /** Starts a compaction of an idle session. */
  "session.compact": { params: Compact; result: Empty };
  /** Returns the models and commands that the session's Pi offers. Starts Pi. */
  "session.options": { params: InSession; result: Options };
  /** Sets the model or thinking level of this session alone. Starts Pi. */
  "session.setModel": { params: SetModel; result: Empty };
  /** Sets the session's preset, from its next tool call on. */
  "session.setPreset": { params: SetPreset; result: Empty };
  /** Limits the session to some tools, from its next tool call on. */
  "session.setTools": { params: SetTools; result: Empty };
  /** Gives the session more MCP servers from its next run on, while the hub has it open. They are not stored. */
  "session.setServers": { params: SetServers; result: Empty };
  /** Gives the session a name, which `pi` shows too. Starts Pi. */
  "session.rename": { params: Rename; result: Empty };
  /** Restarts an idle session's Pi, so that it finds new credentials, models, skills and extensions. */
  "session.reload": { params: InSession; result: Empty };
  /** Holds the session's run once it has cost so much. */
  "session.setSpendingLimit": { params: SetSpendingLimit; result: Empty };
  /** Pins, archives or marks a session as unread, or takes that back. */
  "session.mark": { params: Mark; result: Empty };
  /** Moves an idle session to the trash, where `pi` does not see it. */
  "session.delete": { params: InSession; result: Empty };
  /** Brings a session back from the trash. */
  "session.restore": { params: InSession; result: Empty };
  /** Has a session go on in another folder. */
  "session.relocate": { params: Relocate; result: Empty };
  /** Finds text in all items of the active branch. */
  "session.find": { params: Find; result: Hits };
  /** Returns rows of the session's tree. Never starts Pi. */
  "session.tree": { params: ReadTree; result: Tree };
  /** Makes another point of an idle session's tree the end of the conversation. Starts Pi. */
  "session.move": { params: Move; result: Empty };
  /** Takes an idle session's conversation, its changes to files or both back to just before a prompt. */
  "session.rewind": { params: Rewind; result: Rewound };
  /** Labels a message in the tree, for `pi` too. Starts Pi. */
  "session.label": { params: SetLabel; result: Empty };
  /** Copies one branch into a new session. Never starts Pi. */
  "session.fork": { params: Fork; result: Forked };
  /** Prepares a session for download. Never starts Pi. */
  "session.export": { params: Export; result: Download };
  /** Makes an uploaded session file a session of a workspace. */
  "session.import": { params: Import; result: Created };
  /** Returns the timings of a session's runs. */
  "session.timeline": { params: ReadTimeline; result: Timeline };
  /** Removes the sessions in the trash for good. */
  "trash.empty": { params: Empty; result: Empty };
  /** Returns tokens and cost by day, model and folder. */
  "usage.read": { params: ReadUsage; result: UsageReport };
  /** Changes a queued message. */
  "queue.edit": { params: EditQueued; result: Empty };
  /** Takes a message out of the queue. */
  "queue.remove": { params: RemoveQueued; result: Empty };
  /** Allows or denies a waiting tool call. */
  "approval.answer": { params: AnswerApproval; result: Empty };
  /** Answers an extension's question. */
  "dialog.answer": { params: AnswerDialog; result: Empty };
  /** Gives a `custom` dialog a key, or the width to draw for. */
  "dialog.input": { params: DialogInput; result: Empty };
  /** Returns an item with nothing shortened. */
  "item.read": { params: ReadItem; result: Item };
  /** Returns one of an item's images. */
  "item.image": { params: ReadImage; result: Image };
  /** Runs one prompt with nobody to ask, and subscribes to its session. The run stops when the connection ends. */
  "run.start": { params: StartRun; result: Created };
};

/** Calls a method of the hub. Rejects with a `Problem`. */
export type Client = <M extends keyof Methods>(
  method: M,
  params: Methods[M]["params"],
) => Promise<Methods[M]["result"]>;

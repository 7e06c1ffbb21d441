// The image's own scripts, run on a copy of this machine in place of the base image. No container engine is needed.
import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { cp } from "node:fs/promises";
import { join } from "node:path";
import { expect, freePort, type Rig } from "../rig";
import { checkout, finish, type Machine, mainJob, packaged, succeed, test, tools, UID } from "./machine";

const dockerfile = readFileSync(join(checkout, "Dockerfile"), "utf8");
const instruction = (start: string): string[] => JSON.parse(dockerfile.match(`\n${start} (\\[.*\\])\n`)?.[1] ?? "");
const entry = instruction("ENTRYPOINT");

async function buildImage(rig: Rig, machine: Machine) {
  await cp(join(checkout, "packaging/container"), join(rig.home, "container"), { recursive: true });
  await cp(join(tools, "tini"), join(rig.home, "tini"));
  await machine.root(`cd ${rig.home}; rm -rf /workspace; cp tini /usr/bin; container/install /dist/${packaged(".tar.gz")}
    cp -r .pi/agent /home/agent/.pi; chown -R agent:agent /home/agent`);
  machine.env.HOME = "/home/agent";
}

/** As `docker run` does. `before` comes before the entry script. */
function run(machine: Machine, env: Record<string, string>, command: string[], before: string[] = []) {
  const alone = ["unshare", "--pid", "--fork", "--mount-proc", "--wd=/workspace"];
  return machine.start([...alone, ...before, ...entry, ...command], { ...machine.env, ...env });
}

/** The container's first process, by its id on this machine. */
function init(container: ChildProcess) {
  const child = (id: unknown) => Number.parseInt(readFileSync(`/proc/${id}/task/${id}/children`, "utf8"), 10);
  return child(child(container.pid));
}

test("it serves as agent with PUID and PGID, reaps, is healthy and stops in good order", async ({
  page,
  rig,
  machine,
}) => {
  await buildImage(rig, machine);
  rig.port = await freePort();
  // This machine's network is shared, so the test keeps to loopback and a free port.
  const local = (words: string[]) =>
    words.map((it) => it.replace("0.0.0.0", "127.0.0.1").replace("3141", `${rig.port}`));
  const container = run(machine, { PUID: `${UID}`, PGID: "100" }, local(instruction("CMD")));
  rig.launch = () => container;
  await mainJob(page, rig);
  const namespaces = ["--mount", "--pid", `--target=${init(container)}`];
  const exec = (...command: string[]) =>
    succeed(spawn("nsenter", [...namespaces, "env", "--chdir=/workspace", ...command], { env: machine.env }));

  expect(await exec(...local(instruction(" +CMD")))).toBe('{"service":"piazza"}');
  expect(await exec("stat", "-c", "%u:%g", "note.txt")).toBe(`${UID}:100`);
  expect(await exec("ps", "-o", "comm=,user=", "1")).toMatch(/^tini +agent$/);
  expect(await exec("ps", "-o", "comm=", "-u", "root")).toBe("ps");
  const orphan = await exec("sh", "-c", "sleep 600 >/dev/null 2>&1 & echo $!");
  expect(await exec("ps", "-o", "ppid=", orphan)).toBe("1");
  await exec("sh", "-c", `kill ${orphan}`);
  await expect.poll(() => exec("ls", "/proc")).not.toMatch(new RegExp(`^${orphan}$`, "m"));

  expect(await exec("piazza", "link")).toContain("#code=");
  expect(await exec("pi", "--continue", "--print", "Go on")).toBe("ok");
  expect(JSON.stringify((await rig.requests()).at(-1))).toContain("All done.");
  expect(await exec("find", "/home/agent", "/workspace", "!", "-user", "agent")).toBe("");
  process.kill(init(container), "SIGTERM");
  expect(await once(container, "exit")).toEqual([0, null]);
});

test("it takes its own volumes, but never the host's files, and refuses bad ids", async ({ rig, machine }) => {
  await buildImage(rig, machine);
  await machine.root(`mkdir /tmp/host "/home/agent/my code"; touch /tmp/host/mine; chown -R 7:7 /tmp/host
    mount --bind /tmp/host /workspace; mount --bind /tmp/host "/home/agent/my code"; ln -s /tmp/host /home/agent/.pi/link
    chown -h agent /home/agent/.pi/link; mount -t tmpfs none /home/agent/.local/share/piazza`);
  const who = ["sh", "-c", 'echo "$(id -un) $(id -u):$(id -g) $HOME $1"; find ~ ! -user agent | sort', "sh", "a  b"];
  const left = "\n/home/agent/my code\n/home/agent/my code/mine";
  expect(await succeed(run(machine, {}, who))).toBe(`agent 1000:1000 /home/agent a  b${left}`);
  const { stdout, stderr } = await finish(run(machine, { PUID: "2345", PGID: "3456" }, who));
  expect(stdout).toBe(`agent 2345:3456 /home/agent a  b${left}`);
  expect(stderr).toContain("cannot write to /workspace (7:7)");
  expect(await machine.root("stat -c %u:%g /tmp/host /tmp/host/mine")).toBe("7:7\n7:7");
  const refused: Record<string, string>[] = [
    { PUID: "0" },
    { PGID: "staff" },
    { PUID: "1/2" },
    { PUID: "99999999999" },
  ];
  for (const env of refused) {
    expect(await finish(run(machine, env, who))).toMatchObject({ status: 2, stdout: "" });
  }
  expect((await finish(run(machine, {}, ["sh", "-c", "exit 7"]))).status).toBe(7);
});

test("as in a pod, it starts as agent with no capabilities and an empty home", async ({ rig, machine }) => {
  await buildImage(rig, machine);
  await machine.root(`mount -t tmpfs -o gid=1000,mode=2775 none /home/agent
    printf '[user]\\nname = From a secret\\n' >/etc/piazza/git/config`);
  const pod = ["setpriv", "--reuid=1000", "--regid=1000", "--clear-groups", "--bounding-set=-all", "--no-new-privs"];
  const server = run(machine, {}, ["piazza", "app-server"], pod);
  server.stdin.write('{"jsonrpc":"2.0","id":1,"method":"hub.version"}\n');
  expect(JSON.parse(await succeed(server)).result.runtime).toMatch(/^bun /);
  expect(await succeed(run(machine, {}, ["/usr/bin/git", "config", "user.name"], pod))).toBe("From a secret");
  // `docker exec` is root, and may be the first to start a hub.
  await succeed(machine.start(["piazza", "sessions", "list"]));
  expect(await machine.root("find /home/agent -mindepth 1 ! -user agent")).toBe("");
});

test("the compose file, the workflows and the scripts are valid", async () => {
  const tool = (name: string, args: string[], env = {}) =>
    succeed(spawn(join(tools, name), args, { cwd: checkout, env: { PATH: tools, ...env } }));
  const inFolder = (folder: string) => readdirSync(join(checkout, folder)).map((file) => join(folder, file));
  await tool("actionlint", inFolder(".github/workflows"));
  await tool("shellcheck", inFolder("packaging/container"));
  const service = async (env: object) =>
    JSON.parse(await tool("docker-compose", ["--env-file=/dev/null", "config", "--format=json"], env)).services.piazza;
  expect(await service({})).toMatchObject({
    environment: { PUID: "1000", PGID: "1000" },
    ports: [{ host_ip: "127.0.0.1", published: "3141", target: 3141 }],
    volumes: ["/workspace", "/home/agent/.pi", "/home/agent/.local/share/piazza"].map((target) => ({
      type: "volume",
      target,
    })),
  });
  const { command, volumes } = await service({ PIAZZA_PORT: "4000", WORKSPACE: "/code" });
  expect(command).toContain("--public-url=http://localhost:4000");
  expect(volumes[0]).toMatchObject({ type: "bind", source: "/code" });
});

"""What scripts/fuzz-api runs in its sandbox: a hub, and schemathesis with ids that exist."""

import json
import os
import random
import re
import socket
import subprocess
import sys
import tempfile
import time
from collections import Counter
from functools import cached_property
from pathlib import Path

import requests
import schemathesis
from schemathesis.cli import schemathesis as cli

mounts = [line.split() for line in Path("/proc/self/mounts").read_text().splitlines()]
writable = {place for _, place, _, options, *_ in mounts if options.startswith("rw") and not place.startswith("/dev/")}
if (
    [name for _, name in socket.if_nameindex()] != ["lo"]
    or os.getppid() != 1
    or writable != {"/tmp"}
    or not set(os.environ) <= {"HOME", "LC_CTYPE", "PATH", "PWD", "PYTHONPATH"}
):
    sys.exit("This is not isolated. Run scripts/fuzz-api.")

seed, *options = sys.argv[1:]
HANG_SECONDS = 90
# What these leave is of no use to the next method.
SPOILS = re.compile(r"move|delete|rename|relocate|close|revoke|configure|rewind|undo|revert|prune|commit|set[A-Z]")
# Schemathesis seldom thinks of these, so each text parameter gets them all, in a request that has succeeded.
AWKWARD = ["", " ", ".", "src", "README.md/x", ".git", "-x", "a\0b", "a\nb", "%", "x" * 199, "é" * 199, "x" * 5000]

kit = subprocess.Popen(["/opt/piazza-testkit"], stdin=subprocess.PIPE, stdout=subprocess.PIPE)
places = json.loads(kit.stdout.readline())
home, env = Path(places["home"]), places["env"] | {"PIAZZA_PASSWORD": "scratch", "PIAZZA_EDITOR": "true"}
log = Path("hub.log")
serve = ["/opt/piazza", "serve", places["project"], "-p", "0", "--no-open"]
hub = subprocess.Popen(serve, env=env, stdout=subprocess.PIPE, stderr=log.open("w"), text=True)
url = re.search(r"http://[^/]+", hub.stdout.readline())[0]
# A token, since wrong passwords lock the password out.
token = requests.post(f"{url}/api/auth.signIn", json={"password": "scratch"}).json()["token"]


def post(method, params):
    headers = {"Authorization": f"Bearer {token}"}
    return requests.post(f"{url}/api/{method}", json=params, headers=headers, timeout=HANG_SECONDS)


def api(method, /, **params):
    reply = post(method, params)
    assert reply.ok, f"{method}: {reply.text}"
    return reply.json()


class Things:
    """Each is made when a parameter first asks for it."""

    path = "README.md"
    data = "aGVsbG8="
    model = {"provider": "scripted", "id": "basic"}
    when = {"type": "cron", "expression": "0 9 1 1 *"}
    item = "u0"
    text = title = message = query = prompt = value = quote = "Changed."
    name = "hello"
    subfolder = "src"
    changes = {"name": "Hello"}
    command = "true"
    line = 1
    reach = {"type": "command", "command": ["env", "PIAZZA_DATA_DIR=/tmp/host", "/opt/piazza", "app-server"]}
    server = {"command": "false"}
    config = {"baseUrl": f"{places['model']}/v1", "api": "openai-completions"}

    @property
    def to(self):
        return f"new/{chance.random()}"

    @property
    def device(self):
        api("auth.signIn", password="scratch")
        return next(it["id"] for it in api("device.list")["devices"] if it["id"] != own_device)

    @property
    def machine(self):
        return api("host.save", name=self.name, reach=self.reach)["name"]

    @cached_property
    def version(self):
        return api("file.read", workspace=self.workspace, path=self.path)["version"]

    @cached_property
    def folder(self):
        folder = tempfile.mkdtemp(dir=home)
        subprocess.run(["git", "clone", "-q", places["project"], folder], env=env, check=True)
        Path(folder, "staged.txt").touch()
        subprocess.run(["git", "add", "."], cwd=folder, env=env, check=True)
        Path(folder, self.path).write_text("Changed.\n")
        return folder

    @cached_property
    def workspace(self):
        return api("workspace.open", path=self.folder, trust=True)["id"]

    @cached_property
    def session(self):
        """It has run once, and changed a file."""
        session = api("session.create", workspace=self.workspace)["id"]
        write = {"name": "write", "arguments": {"path": "new.txt", "content": session}}
        requests.post(f"{places['model']}/script", json=[{"steps": [{"tool": write}]}]).raise_for_status()
        api("session.prompt", session=session, text="Go")
        for _ in range(HANG_SECONDS * 10):
            if api("session.read", session=session)["state"] == "idle":
                return session
            time.sleep(0.1)
        raise TimeoutError("The session's run has not ended")

    @cached_property
    def round(self):
        return api("round.list", workspace=self.workspace, session=self.session)["rounds"][0]["id"]

    @cached_property
    def file(self):
        return api("diff.list", workspace=self.workspace, source={"type": "working"})["files"][0]

    @cached_property
    def side(self):
        return self.file["before"]

    @cached_property
    def attachment(self):
        return api("attachment.upload", name="hello.txt", data=self.data)["id"]

    @cached_property
    def download(self):
        return api("file.download", workspace=self.workspace, path=self.path)["id"]

    @cached_property
    def comment(self):
        about = {"workspace": self.workspace, "session": self.session, "path": self.path}
        return api("comment.add", **about, line=1, quote="Changed.", text="Why?", collect=True)["id"]

    @cached_property
    def terminal(self):
        return api("terminal.open", workspace=self.workspace, columns=80, rows=24)["id"]

    @cached_property
    def ended_terminal(self):
        """Reading one that runs waits for its output."""
        terminal = api("terminal.open", workspace=self.workspace, columns=80, rows=24)["id"]
        api("terminal.write", id=terminal, data="ZXhpdAo=")
        return terminal

    @cached_property
    def schedule(self):
        return api("schedule.save", workspace=self.workspace, prompt="Go", when=self.when, paused=True)["id"]

    @cached_property
    def task(self):
        return api("model.test")["id"]

    @cached_property
    def worktree(self):
        return api("worktree.create", workspace=self.workspace)["worktrees"][0]["workspace"]


def name_of_thing(method, key):
    group = method.split(".")[0]
    if method == "terminal.read" and key == "id":
        return "ended_terminal"
    if group == "worktree" and key == "workspace" and method != "worktree.create":
        return "worktree"
    if key == "path" and (group in ("workspace", "folder", "run") or method == "session.relocate"):
        return "folder"
    if key == "path" and method in ("file.makeFolder", "file.upload", "file.restore"):
        return "to"
    if group == "mcp" and key == "changes":
        return "server"
    if method in ("host.connect", "host.remove") and key == "name":
        return "machine"
    if method == "file.list" and key == "path":
        return "subfolder"
    return group if key == "id" else key


own_device = api("device.list")["current"]
things, last, chance = Things(), "", random.Random(seed)
cases, successes, varied, failures = Counter(), Counter(), set(), []
settings = {file: file.read_bytes() for file in (home / ".pi/agent").glob("*.json")}
settings[home / "data/settings.json"] = b"{}"


@schemathesis.hook
def before_call(context, case, kwargs):
    global things, last
    method = case.path.removeprefix("/api/")
    if method != last:
        for file, content in settings.items():
            if not file.exists() or file.read_bytes() != content:
                file.write_bytes(content)
        # The hosts that schemathesis has made up are down, and calls would wait for them.
        for host in api("host.list")["hosts"]:
            api("host.remove", name=host["name"])
        things, last = Things() if SPOILS.search(last) else things, method
    if not isinstance(case.body, dict):
        return
    # Most values become real, so that the others reach the method's own code.
    for key, value in list(case.body.items()):
        name, share = name_of_thing(method, key), 0.9 if key in ("workspace", "session", "id", "host") else 0.6
        if value == own_device or chance.random() < share:
            if key == "host":
                del case.body[key]
            elif hasattr(Things, name):
                case.body[key] = getattr(things, name)


def varied_once(method, params):
    """Copies with an awkward text in one place, for the places that have not had them."""
    for key, value in params.items():
        if isinstance(value, str) and key not in ("workspace", "session") and (method, key) not in varied:
            varied.add((method, key))
            yield from (params | {key: text} for text in AWKWARD)
        elif isinstance(value, list) and value and isinstance(value[0], str):
            yield from (params | {key: [it[key]]} for it in varied_once(method, {key: value[0]}))


@schemathesis.hook
def after_call(context, case, response):
    cases[last] += 1
    successes[last] += response.status_code == 200
    if response.status_code != 200 or not isinstance(case.body, dict):
        return
    for params in varied_once(last, case.body):
        reply = post(last, params)
        cases[last] += 1
        successes[last] += reply.ok
        if reply.status_code >= 500 and reply.status_code != 502:
            failures.append(f"{last} {json.dumps(params):.300} gave {reply.text:.300}")


checks = "not_a_server_error,status_code_conformance,content_type_conformance,response_schema_conformance"
# A made-up host or address gives 502, as it should.
config = Path("/tmp/schemathesis.toml")
config.write_text('checks.not_a_server_error.expected-statuses = ["2xx", "3xx", "4xx", "502"]')
try:
    cli(
        ["--config-file", str(config), "run", "/opt/openapi.json", "--seed", seed, "--url", url]
        + ["--header", f"Authorization: Bearer {token}"]
        + ["--checks", checks, "--suppress-health-check=all", "--warnings=off", "--generation-database=none"]
        + ["--phases=coverage,fuzzing", "--max-examples=10", f"--request-timeout={HANG_SECONDS}", "--no-shrink"]
        + ["--continue-on-failure", *options]
    )
except SystemExit as end:
    status = end.code
print(f"{cases.total()} cases for {len(cases)} methods, of which {successes.total()} succeeded.")
print("Always refused:", *sorted(method for method in cases if not successes[method]))
if hub.poll() is not None or "panicked" in log.read_text():
    sys.exit(f"The hub has panicked or ended:\n{log.read_text()}")
sys.exit("\n".join(failures) or status)

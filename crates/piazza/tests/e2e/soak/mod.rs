//! Random actions and faults from several clients, with every promise checked after each. `make soak` runs it at length.
//! The seed decides the actions, but not how they fall between the steps of a run.

mod checks;

use crate::rig::*;
use crate::socket::Socket;
use checks::Ledger;
use fastrand::Rng;
use std::fs;
use std::iter::repeat_with;
use std::path::PathBuf;
use std::pin::pin;
use std::time::Duration;
use tokio::io::AsyncReadExt;
use tokio::process::Child;
use tokio::time::{sleep, timeout};

const SESSIONS: usize = 2;
const CLIENTS: usize = 5;
/// A Pi that froze as it started looks like a slow one, and has minutes. A call that waits for it thaws it after this.
const FROZEN_FOR: Duration = Duration::from_secs(5);

#[derive(Clone, Copy, Debug, PartialEq)]
enum Action {
    Prompt,
    Resend,
    Answer,
    Stop,
    Resolve,
    Rewind,
    Wait,
    GoOn,
    Reconnect,
    Stall,
    KillPi,
    FreezePi,
    KillPiazza,
    FillDisk,
    NewSession,
}

const WEIGHTS: [(Action, usize); 15] = [
    (Action::Prompt, 22),
    (Action::Resend, 3),
    (Action::Answer, 16),
    (Action::Stop, 4),
    (Action::Resolve, 6),
    (Action::Rewind, 5),
    (Action::Wait, 16),
    (Action::GoOn, 9),
    (Action::Reconnect, 5),
    (Action::Stall, 3),
    (Action::KillPi, 3),
    (Action::FreezePi, 2),
    (Action::KillPiazza, 3),
    (Action::FillDisk, 2),
    (Action::NewSession, 1),
];

struct Client {
    session: Value,
    socket: Socket,
    /// It reads nothing before this step.
    stalled_until: usize,
}

struct Soak {
    rig: Rig,
    /// Keeps the mount namespace in which Piazza's data and Pi's sessions share a small disk.
    disk: Child,
    server: Server,
    sessions: Vec<Value>,
    clients: Vec<Client>,
    ledger: Ledger,
    /// Seeded anew for each step, since how much a step draws depends on what it finds.
    random: Rng,
    step: usize,
    /// The gate at which answers pause now.
    gate: usize,
    /// The step at which a full disk has room again.
    room_at: usize,
}

async fn serve(rig: &Rig, disk: &Child) -> Server {
    let (target, folder) = (disk.id().unwrap().to_string(), rig.home.project.to_str().unwrap());
    rig.serve_under(rig.command("nsenter", &["-t", &target, "-U", "-m", "--preserve-credentials", PIAZZA, folder]))
        .await
}

impl Soak {
    async fn start() -> Self {
        let rig = Rig::new().await;
        let retry = json!({"baseDelayMs": 20, "maxRetries": 1});
        rig.home.pi_settings(json!({"retry": retry, "compaction": {"keepRecentTokens": 50}}));
        rig.sh("echo staged > staged.txt; git add staged.txt; echo edited >> README.md");
        let mount = "cd; mkdir -p disk .pi/agent/sessions; mount -t tmpfs -o size=96m none disk; cp -a data .pi/agent/sessions disk
            mount --bind disk/data data; mount --bind disk/sessions .pi/agent/sessions; echo; exec sleep infinity";
        let mut disk = rig.command("unshare", &["-rm", "sh", "-ec", mount]).spawn().unwrap();
        disk.stdout.as_mut().unwrap().read_u8().await.unwrap();
        let (server, ledger, random) = (serve(&rig, &disk).await, Ledger::new(&rig), Rng::new());
        server.call("runtime.install", json!({})).await;
        let mut soak =
            Self { rig, disk, server, sessions: vec![], clients: vec![], ledger, random, step: 0, gate: 0, room_at: 0 };
        while soak.sessions.len() < SESSIONS {
            soak.sessions.push(soak.server.create().await.id);
        }
        soak.connect_all().await;
        soak
    }

    fn on_disk(&self, path: &str) -> PathBuf {
        format!("/proc/{}/root{}/disk/{path}", self.disk.id().unwrap(), self.rig.home.path.display()).into()
    }

    /// Goes on from what the client has, if it stays with its session.
    async fn connect(&mut self, index: usize) {
        let session = self.sessions[index % SESSIONS].clone();
        let old = self.clients.get_mut(index).filter(|old| old.session == session);
        let view = old.map(|old| old.socket.view.take()).unwrap_or_default();
        let client =
            Client { socket: Socket::follow(&self.server.session(&session), view).await, session, stalled_until: 0 };
        self.clients.splice(index..self.clients.len().min(index + 1), [client]);
    }

    async fn connect_all(&mut self) {
        for index in 0..CLIENTS {
            self.connect(index).await;
        }
    }

    fn reply(&mut self, part: usize) -> Reply {
        let (number, pause) = (self.step * 10 + part, Step::wait(&self.gate.to_string()));
        let effect = Step::tool("bash", json!({"command": format!("echo effect-{number}. >> ~/effects; sleep 0.1")}));
        let edit =
            Step::tool("write", json!({"path": format!("file{}.txt", number % 7), "content": format!("{number}\n")}));
        let steps = match self.random.usize(..20) {
            0..2 => vec![Step::Thinking("Let me see.".into()), Step::text(&format!("Answer {number}, in some words."))],
            2..5 => vec![Step::text("Half of it, "), pause, Step::text("and the rest.")],
            5..11 => vec![effect],
            11..13 => vec![Step::text("Both."), edit, effect],
            13..15 => vec![edit],
            15 => vec![Step::text("Cut o"), Step::Cut],
            16 => vec![],
            17 => return Reply { chunk: Some(2000), ..Reply::text(&"Many words. ".repeat(5000)) },
            _ => return Reply::status(self.random.choice([401, 429, 500]).unwrap()),
        };
        // So many fill the model's window or overflow it, and Pi compacts.
        let input_tokens = (self.random.usize(..15) == 0).then(|| self.random.u64(90_000..110_000));
        Reply { chunk: Some(8), pace_ms: self.random.u64(..4), input_tokens, ..Reply::of(steps) }
    }

    /// Its text is its key too.
    fn new_prompt(&mut self, session: &Value) -> Value {
        for part in 0..self.random.usize(1..4) {
            let reply = self.reply(part);
            self.rig.model.script([reply]);
        }
        let (text, mode) = (format!("prompt-{}.", self.step), self.random.choice(["steer", "followUp"]));
        let prompt = json!({"session": session, "text": text, "key": text, "mode": mode});
        self.ledger.sent.push(prompt.clone());
        prompt
    }

    async fn send(&mut self, prompt: Value) {
        match self.server.attempt("session.prompt", prompt.clone()).await {
            (200, _) => self.ledger.acknowledge(&prompt),
            (_, refusal) => assert_has(refusal, "disk is full"),
        }
    }

    async fn stop(&mut self, session: &Value) {
        let returned = self.server.session(session).stop().await;
        self.ledger.returned.extend(list(&returned).iter().map(|text| text.as_str().unwrap().to_owned()));
    }

    /// Ends every fault that lasts.
    fn go_on(&mut self) {
        self.rig.model.open(&self.gate.to_string());
        self.gate += 1;
        self.signal_pis("CONT", &self.server.pis());
        drop(fs::remove_file(self.on_disk("ballast")));
    }

    fn signal_a_pi(&mut self, name: &str) {
        let pi = self.random.choice(self.server.pis());
        self.signal_pis(name, pi.as_slice());
    }

    fn signal_pis(&self, name: &str, pis: &[u32]) {
        for pi in pis {
            // It may have just ended.
            self.rig.sh(&format!("kill -{name} {pi} || true"));
        }
    }

    async fn act(&mut self, action: Action) {
        if self.step == self.room_at {
            drop(fs::remove_file(self.on_disk("ballast")));
        }
        let (mut slot, client) = (self.random.usize(..SESSIONS), self.random.usize(..CLIENTS));
        let mut view = self.server.session(&self.sessions[slot]).read().await;
        let fitting = [
            (Action::Answer, "waiting"),
            (Action::Resolve, "held"),
            (Action::Rewind, "idle"),
            (Action::Wait, "running"),
        ];
        if fitting.iter().any(|(needy, state)| *needy == action && view["state"] != *state) {
            slot = (slot + 1) % SESSIONS;
            view = self.server.session(&self.sessions[slot]).read().await;
        }
        let id = self.sessions[slot].clone();
        eprintln!("{}: {action:?} in session {slot}, which is {}", self.step, view["state"]);
        // A session may have moved on since it was read, so its answer may be a refusal.
        let attempt = async |soak: &mut Self, method: &'static str, params: Value| {
            let session = soak.server.session(&id);
            let mut call = pin!(session.attempt(method, params));
            let (status, reply) = match timeout(FROZEN_FOR, &mut call).await {
                Ok(answer) => answer,
                Err(_) => {
                    soak.signal_pis("CONT", &soak.server.pis());
                    call.await
                }
            };
            eprintln!("    {method}: {status} {}", reply["error"]["message"]);
            assert!(status < 500 || reply.to_string().contains("disk is full"), "{reply}");
            *soak.ledger.succeeded.entry(method).or_default() += usize::from(status == 200);
        };
        match action {
            Action::Prompt => {
                let prompt = self.new_prompt(&id);
                self.send(prompt).await;
            }
            Action::Resend => {
                let recent = self.ledger.sent.iter().rev().take(4).filter(|prompt| prompt["session"] == id);
                if let Some(prompt) = self.random.choice(Vec::from_iter(recent.cloned())) {
                    self.send(prompt).await;
                }
            }
            Action::Answer => {
                for approval in list(&view["approvals"]) {
                    let answer = self.random.choice(["once", "once", "deny"]).unwrap();
                    self.ledger.approved.extend((answer == "once").then(|| approval.to_string()));
                    attempt(self, "approval.answer", json!({"approval": approval["id"], "answer": answer})).await;
                }
            }
            Action::Stop => self.stop(&id).await,
            Action::Resolve => {
                let method = self.random.choice(["session.retry", "session.skip"]).unwrap();
                attempt(self, method, json!({})).await;
            }
            Action::Rewind => {
                let prompts = list(&view["items"]).iter().filter(|item| item["kind"] == "user");
                if let Some(item) = self.random.choice(Vec::from_iter(prompts.rev().take(3))) {
                    let files = self.random.bool();
                    attempt(self, "session.rewind", json!({"item": item["id"], "files": files})).await;
                }
            }
            Action::Wait => {
                let session = self.server.session(&id);
                drop(timeout(Duration::from_secs(2), session.until(|view| view["state"] != "running")).await);
            }
            Action::GoOn => self.go_on(),
            Action::Reconnect => self.connect(client).await,
            Action::Stall => self.clients[client].stalled_until = self.step + self.random.usize(5..80),
            Action::KillPi => self.signal_a_pi("KILL"),
            Action::FreezePi => self.signal_a_pi("STOP"),
            Action::KillPiazza => self.kill_piazza(&id).await,
            Action::FillDisk => {
                self.room_at = self.step + self.random.usize(1..8);
                drop(std::io::copy(&mut std::io::repeat(0), &mut fs::File::create(self.on_disk("ballast")).unwrap()));
            }
            Action::NewSession => {
                self.drain(&id).await;
                self.sessions[slot] = self.server.create().await.id;
                self.connect_all().await;
            }
        }
    }

    /// With a prompt on its way, which its client then sends again.
    async fn kill_piazza(&mut self, session: &Value) {
        let mut settled = Vec::new();
        for id in self.sessions.iter().filter(|id| *id != session && !self.on_disk("ballast").exists()) {
            settled.extend(Some(self.server.session(id).read().await).filter(|view| view["state"] == "idle"));
        }
        let prompt = self.new_prompt(session);
        let request = self.server.post("session.prompt").basic_auth("pi", Some(PASSWORD)).json(&prompt).send();
        let killing = async {
            sleep(Duration::from_millis(self.random.u64(..30))).await;
            self.server.child.kill().await.unwrap();
        };
        if tokio::join!(request, killing).0.is_ok_and(|response| response.status() == 200) {
            self.ledger.acknowledge(&prompt);
        }
        drop(fs::remove_file(self.on_disk("ballast")));
        self.server = serve(&self.rig, &self.disk).await;
        for before in settled {
            checks::same_items(&self.server.session(&before["id"]).read().await, &before);
        }
        self.connect_all().await;
        self.check().await;
        self.send(prompt).await;
    }

    /// Lets a session finish all that it has been given.
    async fn drain(&mut self, id: &Value) {
        eprintln!("{}: draining {id}", self.step);
        self.go_on();
        let session = self.server.session(id);
        loop {
            let view = session.until(|view| view["state"] != "running").await;
            match view["state"].as_str().unwrap() {
                "waiting" => {
                    session
                        .attempt("approval.answer", json!({"approval": view["approvals"][0]["id"], "answer": "deny"}))
                        .await
                }
                "held" => session.attempt("session.skip", json!({})).await,
                _ => break assert_eq!(view["queue"], json!([])),
            };
        }
        self.check().await;
    }

    /// Piazza's own memory in kB and its descriptors, with nothing going on.
    async fn holdings(&mut self) -> [usize; 2] {
        for id in self.sessions.clone() {
            self.drain(&id).await;
        }
        self.connect_all().await;
        let process = PathBuf::from(format!("/proc/{}", self.server.child.id().unwrap()));
        let mut memory = usize::MAX;
        // The least of two seconds, in which the hub does its chores.
        for _ in 0..10 {
            sleep(Duration::from_millis(200)).await;
            let status = fs::read_to_string(process.join("status")).unwrap();
            let kilobytes = status.split_once("RssAnon:").unwrap().1.split_whitespace().next().unwrap();
            memory = memory.min(kilobytes.parse().unwrap());
        }
        [memory, fs::read_dir(process.join("fd")).unwrap().count()]
    }
}

/// The first half has every action. A leak shows only in a process that lasts, so the second half has one.
fn plan(steps: usize, random: &mut Rng) -> Vec<Action> {
    let weighted: Vec<_> = WEIGHTS.into_iter().flat_map(|(action, weight)| vec![action; weight]).collect();
    let mut drawing = random.fork();
    let mut drawn = repeat_with(|| *drawing.choice(&weighted).unwrap());
    let mut plan = Vec::from_iter(WEIGHTS.map(|(action, _)| action).into_iter().chain(&mut drawn).take(steps / 2));
    random.shuffle(&mut plan);
    plan.extend(drawn.filter(|action| *action != Action::KillPiazza).take(steps - steps / 2));
    plan
}

#[tokio::test]
async fn random_actions_and_faults_break_no_promise() {
    let number = |name: &str, usual: usize| std::env::var(name).map_or(usual, |it| it.parse().unwrap());
    let (steps, mut random) = (number("SOAK_STEPS", 150), Rng::with_seed(number("SOAK_SEED", 1) as u64));
    let (mut soak, mut held) = (Soak::start().await, Vec::new());
    for action in plan(steps, &mut random) {
        (soak.step, soak.random) = (soak.step + 1, random.fork());
        soak.act(action).await;
        sleep(Duration::from_millis(soak.random.u64(..80))).await;
        soak.check().await;
        if soak.step > steps / 2 && (steps - soak.step).is_multiple_of((steps / 10).max(20)) {
            held.push(soak.holdings().await);
        }
    }
    let compactions = soak.stored_entries("").iter().filter(|entry| entry["type"] == "compaction").count();
    eprintln!("{}, {compactions} compactions. Kilobytes and descriptors in the second half: {held:?}", soak.ledger);
    let ([warm_memory, warm_descriptors], [memory, descriptors]) = (held[0], held[held.len() - 1]);
    // Each live Pi has some, and how many there are is chance. A new process has yet to fill its caches.
    assert!(descriptors <= warm_descriptors + 30 && memory <= warm_memory + 5_000);
    assert!(steps < 500 || compactions > 0);
    assert!(steps < 500 || soak.ledger.succeeded.values().all(|count| *count > 0), "a method was only refused");
    signal("TERM", soak.server.child.id().unwrap());
    soak.server.child.wait().await.unwrap();
    soak.check_processes().await;
}

//! Timelines, usage and the spending limit.

use crate::files::*;
use crate::rig::*;

#[tokio::test]
async fn a_runs_timeline_outlives_the_hub() {
    let rig = Rig::new().await;
    rig.home.pi_settings(json!({"retry": {"baseDelayMs": 20}}));
    let server = rig.serve().await;
    let session = server.create().await;
    rig.model.script([Reply::status(429), Reply::bash("sleep 0.2; touch x")]);
    session.prompt("Work").await;
    session.settles("waiting").await;
    let live = session.call("session.timeline", json!({})).await["runs"][0]["spans"].take();
    assert!(list(&live).iter().any(|span| span["kind"] == "waiting" && span["end"].is_null()), "{live:#}");
    session.answer("once").await;
    session.settles("idle").await;
    session.ask("More").await;
    let id = session.id;
    server.end("TERM").await;

    let runs = rig.serve().await.session(&id).call("session.timeline", json!({})).await["runs"].take();
    assert_eq!(each(&runs, "text"), json!(["More", "Work"]));
    let spans = &runs[1]["spans"];
    let of = |kind: &str| list(spans).iter().filter(|span| span["kind"] == kind).cloned().collect::<Value>();
    assert_eq!(each(&of("request"), "failed"), json!([true, false, false]), "{spans:#}");
    assert_eq!(["retry", "waiting", "tool"].map(|kind| list(&of(kind)).len()), [1; 3]);
    let time = |span: &Value, name: &str| span[name].as_u64().unwrap();
    let (tool, last) = (&of("tool")[0], &of("request")[2]);
    assert!(
        time(tool, "end") - time(tool, "start") >= 200 && time(tool, "start") + 1 >= time(&of("waiting")[0], "start")
    );
    assert!([time(last, "start"), time(last, "firstToken"), time(last, "end")].is_sorted() && last["tokens"] == 20);
}

#[tokio::test]
async fn usage_is_summed_by_day_and_model_with_what_was_billed_again() {
    let rig = without_pi().await;
    let request = |model: &str, time: &str, [input, read, written]: [u64; 3]| {
        let mut entry = answer("Yes");
        let usage =
            json!({"input": input, "output": 1, "cacheRead": read, "cacheWrite": written, "cost": {"total": 0.5}});
        (entry["timestamp"], entry["message"]["model"], entry["message"]["usage"]) = (time.into(), model.into(), usage);
        entry
    };
    let (evening, night) = ("2026-01-01T20:00:00Z", "2026-01-01T23:30:00Z");
    let cached = [
        request("cached", evening, [0, 0, 10_000]),
        request("cached", evening, [2_024, 8_976, 0]),
        request("cached", evening, [9_000, 3_000, 0]),
        json!({"type": "model_change", "provider": "scripted", "modelId": "other"}),
        json!({"type": "compaction", "summary": "So far", "timestamp": evening, "usage": {"cost": {"total": 0.25}}}),
        request("cached", night, [0, 0, 5_000]),
        request("cached", night, [6_000, 0, 0]),
    ];
    store(&rig, "cached", &chain(cached));
    store(
        &rig,
        "silent",
        &chain([request("silent", evening, [10_000, 0, 0]), request("silent", evening, [11_000, 0, 0])]),
    );
    let server = rig.serve().await;
    let rows = async |params| {
        let report = server.until("usage.read", params, |_| true).await;
        list(&report["rows"])
            .iter()
            .map(|row| json!([row["day"], row["model"], row["cost"], row["rebilled"]]))
            .collect::<Value>()
    };
    let silent = json!(["2026-01-01", "scripted/silent", 1.0, null]);
    let summary = json!(["2026-01-01", "scripted/other", 0.25, null]);
    assert_eq!(rows(json!({})).await, json!([["2026-01-01", "scripted/cached", 2.5, 13_000], summary, silent]));
    let in_rome =
        json!([["2026-01-01", "scripted/cached", 1.5, 8_000], summary, ["2026-01-02", "scripted/cached", 1.0, 5_000]]);
    assert_eq!(rows(json!({"timeZone": "Europe/Rome", "session": "cached"})).await, in_rome);
    assert_eq!(server.attempt("usage.read", json!({"timeZone": "Mars"})).await.0, 400);
}

#[tokio::test]
async fn a_spending_limit_holds_the_run_until_it_is_raised() {
    let rig = Rig::new().await;
    let server = rig.serve().await;
    let session = server.create().await;
    // Each request costs $0.0006.
    session.call("session.setSpendingLimit", json!({"dollars": 0.001})).await;
    rig.model.script(vec![read("README.md"); 3]);
    session.prompt("Read on").await;
    assert_eq!(session.settles("held").await["problem"]["code"], "spent");
    assert_eq!(session.attempt("session.retry", json!({})).await.0, 402);
    session.prompt("More").await;
    assert_eq!(
        (each(&session.settles("held").await["queue"], "text"), rig.model.requests().len()),
        (json!(["More"]), 2)
    );
    session.call("session.setSpendingLimit", json!({"dollars": null})).await;
    session.call("session.retry", json!({})).await;
    assert_eq!(outline(&session.settles("idle").await).last().unwrap(), "assistant: ok");
}

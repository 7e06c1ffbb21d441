//! Has the linker put the functions that a start and an idle server run side by side. The system maps code 64 KB at a
//! time, so strewn among the others they would take several times the memory. `make link-order` lists them.

use std::{env, fs};

fn main() {
    println!("cargo::rerun-if-changed=link-order.txt");
    let is = |name: &str, value: &str| env::var(name).unwrap_or_default() == value;
    // Flags of the user's own may choose a linker that takes no script.
    let has_usual_linker = is("CARGO_ENCODED_RUSTFLAGS", "") && is("RUSTC_LINKER", "");
    if is("PROFILE", "release") && is("TARGET", "x86_64-unknown-linux-gnu") && has_usual_linker {
        let sections =
            include_str!("link-order.txt").lines().map(|name| format!(".text.{name} .text.unlikely.{name}\n"));
        let text = format!("SECTIONS {{ .text.idle : {{ *({}) }} }} INSERT BEFORE .text;", String::from_iter(sections));
        let script = env::var("OUT_DIR").unwrap() + "/order.ld";
        fs::write(&script, text).unwrap();
        println!("cargo::rustc-link-arg-bins=-T{script}");
    }
}

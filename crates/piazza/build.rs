//! Has the linker put the functions that `PIAZZA_LINK_ORDER` lists side by side. `make release` lists those that an
//! idle server has run: the system maps code 64 KB or more at a time, so strewn among the rest they bring most of it along.

use std::{env, fs};

fn main() {
    println!("cargo::rerun-if-env-changed=PIAZZA_LINK_ORDER");
    let Ok(list) = env::var("PIAZZA_LINK_ORDER") else { return };
    println!("cargo::rerun-if-changed={list}");
    let names = fs::read_to_string(&list).expect("PIAZZA_LINK_ORDER must name a file with a symbol on each line");
    let sections: String = names.lines().map(|name| format!(".text.{name} .text.unlikely.{name}\n")).collect();
    let script = env::var("OUT_DIR").unwrap() + "/order.ld";
    fs::write(&script, format!("SECTIONS {{ .text.idle : {{ *({sections}) }} }} INSERT BEFORE .text;")).unwrap();
    println!("cargo::rustc-link-arg-bins=-T{script}");
}

//! Builds the web app for embedding. `PIAZZA_WEB_DIST` names a folder to embed instead.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

fn main() {
    println!("cargo::rerun-if-env-changed=PIAZZA_WEB_DIST");
    let dist = env::var_os("PIAZZA_WEB_DIST").map_or_else(build, PathBuf::from);
    println!("cargo::rustc-env=WEB_DIST={}", dist.display());
}

fn build() -> PathBuf {
    let web = Path::new("../../web");
    for input in ["src", "public", "index.html", "package-lock.json", "vite.config.ts"] {
        println!("cargo::rerun-if-changed={}", web.join(input).display());
    }
    let modified = |file: &str| fs::metadata(web.join(file)).and_then(|it| it.modified()).ok();
    if modified("node_modules/.package-lock.json") < modified("package-lock.json") {
        npm(web, &["ci", "--ignore-scripts", "--include=dev", "--no-audit", "--no-fund"]);
    }
    let dist = env::var("OUT_DIR").unwrap() + "/web";
    // A debug and a release build may run at once, each into a folder of its own.
    npm(web, &["run", "build", "--", "--outDir", &dist, "--emptyOutDir", "--bypass-lock"]);
    dist.into()
}

fn npm(web: &Path, arguments: &[&str]) {
    let status = Command::new(if cfg!(windows) { "npm.cmd" } else { "npm" }).args(arguments).current_dir(web).status();
    let status = status.expect("building Piazza needs Node.js 20 or newer, with npm");
    assert!(status.success(), "`npm {}` failed", arguments.join(" "));
}
